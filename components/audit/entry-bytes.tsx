import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { CopyButton } from "@/components/ui/copy-button";
import type { ReadEntry } from "./checks";

/** Everything that the checks were run on, for someone who wants to run them again elsewhere. */
export function EntryBytes({ entry, checkpoint }: { entry: ReadEntry; checkpoint: string }): ReactNode {
  return (
    <Card
      title={`The bytes of entry ${entry.index}`}
      description="Exactly what was hashed into the log"
      actions={<CopyButton text={entry.text} label="Copy the entry" />}
      flush
    >
      <pre data-testid="entry-bytes" className="bg-canvas p-4 text-code break-all">
        <MarkedText text={entry.text} />
      </pre>
      <details className="border-t px-4 py-2.5">
        <summary className="text-code text-muted">Inclusion proof and checkpoint</summary>
        <div className="mt-2 flex flex-col gap-2">
          {entry.proof && <CodeBlock text={entry.proof.join("\n")} label="inclusion proof" />}
          <CodeBlock text={checkpoint} label="checkpoint" />
        </div>
      </details>
    </Card>
  );
}
