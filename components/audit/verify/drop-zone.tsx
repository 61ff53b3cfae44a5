import clsx from "clsx";
import { FileUp } from "lucide-react";
import { type ChangeEvent, type DragEvent, type ReactNode, useState } from "react";
import { buttonClasses } from "@/components/ui/button";
import { type Chosen, chosenInDrop, chosenInInput } from "./chosen-files";

const PICKER = buttonClasses({ className: "relative cursor-pointer outline-accent has-focus-visible:outline-2" });

export function DropZone({ name, onChosen }: { name?: string; onChosen(chosen: Promise<Chosen>): void }): ReactNode {
  const [isOver, setOver] = useState(false);

  function hover(event: DragEvent): void {
    event.preventDefault();
    setOver(event.type === "dragover");
  }

  function drop(event: DragEvent): void {
    hover(event);
    onChosen(chosenInDrop(event.dataTransfer));
  }

  function pick({ target }: ChangeEvent<HTMLInputElement>): void {
    onChosen(Promise.resolve(chosenInInput(target.files!)));
    // Or choosing the same file again, after it has changed, would go unnoticed.
    target.value = "";
  }

  return (
    <div
      data-testid="drop-zone"
      onDragOver={hover}
      onDragLeave={hover}
      onDrop={drop}
      className={clsx(
        "flex flex-col items-center gap-3 rounded-lg border border-dashed px-4 py-8 text-center",
        isOver ? "border-accent bg-accent-soft" : "border-line-strong bg-surface",
      )}
    >
      <FileUp className="size-6 text-muted" />
      <p className="font-medium wrap-anywhere">{name || "Drop a zip, a folder, or a record’s files here"}</p>
      <div className="flex flex-wrap justify-center gap-2">
        <label className={PICKER}>
          Choose files
          <input type="file" multiple className="sr-only" onChange={pick} />
        </label>
        <label className={PICKER}>
          Choose a folder
          <input type="file" {...{ webkitdirectory: "" }} className="sr-only" onChange={pick} />
        </label>
      </div>
    </div>
  );
}
