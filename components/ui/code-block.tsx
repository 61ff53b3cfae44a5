import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

/** Text to be copied whole, such as a command or a key. `label` names it for the copy button. */
export function CodeBlock({ text, label, testId }: { text: string; label: string; testId?: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-canvas p-2 pl-3">
      <pre data-testid={testId} className="min-w-0 grow py-0.5 text-code wrap-anywhere whitespace-pre-wrap">
        {text}
      </pre>
      <CopyButton text={text} label={`Copy the ${label}`} />
    </div>
  );
}
