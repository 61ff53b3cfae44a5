import { Download, Redo2, Undo2, Upload } from "lucide-react";
import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import { decodeUtf8 } from "@/lib/json/strict";
import { MAX_FILE_CHARACTERS } from "@/lib/policy/limits";
import { downloadPolicy } from "./download";
import { IconButton } from "./icon-button";
import type { DraftState } from "./use-draft";

interface ToolbarProps {
  draft: DraftState;
  onUpload: (source: string, fileName: string) => void;
  onFailure: (message: string) => void;
}

export function Toolbar({ draft: { history, source }, onUpload, onFailure }: ToolbarProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
    // Fields have an undo of their own, and an open dialog is about the draft as it stands.
    if ((event.target as Element).closest("input, textarea") || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) history.redo();
    else history.undo();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  async function upload(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    if (file.size > MAX_FILE_CHARACTERS)
      return onFailure(`${file.name} is larger than ${MAX_FILE_CHARACTERS / 2 ** 20} MiB.`);
    try {
      onUpload(decodeUtf8(new Uint8Array(await file.arrayBuffer())), file.name);
    } catch (error) {
      onFailure(`${file.name} could not be read. ${(error as Error).message}`);
    }
  }

  return (
    <div className="flex">
      <IconButton
        icon={Undo2}
        size="medium"
        label="Undo"
        data-repeatable
        aria-disabled={!history.canUndo}
        className="aria-disabled:opacity-40"
        onClick={history.undo}
      />
      <IconButton
        icon={Redo2}
        size="medium"
        label="Redo"
        data-repeatable
        aria-disabled={!history.canRedo}
        className="aria-disabled:opacity-40"
        onClick={history.redo}
      />
      <IconButton icon={Upload} size="medium" label="Upload a policy file" onClick={() => picker.current?.click()} />
      <IconButton icon={Download} size="medium" label="Download the draft" onClick={() => downloadPolicy(source)} />
      <input
        ref={picker}
        type="file"
        accept=".yml,.yaml,.json"
        hidden
        onChange={(event) => void upload(event.target)}
      />
    </div>
  );
}
