import { X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Toast } from "@/components/ui/toast";
import { IconButton } from "./icon-button";
import type { History, Snapshot } from "./use-history";

/** Shown for as long as a deletion is the latest step, so that Undo takes back exactly that deletion. */
export function DeletionToast({ history: { present, undo } }: { history: History }): ReactNode {
  const [dismissed, setDismissed] = useState<Snapshot>();
  if (!present.deleted || present === dismissed) return null;
  return (
    <Toast
      tone="neutral"
      action={
        <div className="flex gap-1">
          <Button size="small" aria-label="Undo the deletion" onClick={undo}>
            Undo
          </Button>
          <IconButton icon={X} label="Close this message" onClick={() => setDismissed(present)} />
        </div>
      }
    >
      Deleted {present.deleted}.
    </Toast>
  );
}
