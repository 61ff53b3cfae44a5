import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

/** A digest or an id in full, with a button that copies it. `label` names it for that button. */
export function Hash({ value, label = "hash", testId }: { value: string; label?: string; testId?: string }): ReactNode {
  return (
    <span className="inline-flex max-w-full items-start gap-1">
      <code data-testid={testId} className="min-w-0 py-0.5 text-code break-all">
        {value}
      </code>
      <CopyButton text={value} label={`Copy the ${label}`} />
    </span>
  );
}

/** The start of a digest, for lists. */
export function ShortHash({ value }: { value: string }): ReactNode {
  return (
    <code title={value} className="text-xs whitespace-nowrap text-muted">
      {value.replace(/^sha256:/, "").slice(0, 12)}…
    </code>
  );
}
