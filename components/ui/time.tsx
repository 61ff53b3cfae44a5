import type { ReactNode } from "react";

/** Always UTC, like the log: everyone reads the same time, and the text does not change once scripts load. */
export function Time({ at }: { at: string | Date }): ReactNode {
  const iso = new Date(at).toISOString();
  return (
    <time dateTime={iso} title={iso} className="whitespace-nowrap tabular-nums">
      {iso.slice(0, 10)} {iso.slice(11, 19)} UTC
    </time>
  );
}
