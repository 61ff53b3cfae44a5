"use client";

import { useState, type ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";

/** A folded text for a flush card. It can be megabytes long, so it is drawn only once it is opened. */
export function FileView({ label, text }: { label: string; text: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)} className="not-first:border-t">
      <summary className="px-4 py-3 font-medium -outline-offset-2">{label}</summary>
      <div className="px-4 pb-4">{isOpen && <CodeBlock text={text} label="text" testId="file-text" />}</div>
    </details>
  );
}
