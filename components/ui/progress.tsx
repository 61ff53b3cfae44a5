import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

export function Progress({ label, value, max }: { label: string; value: number; max: number }): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={value}
      aria-valuemax={max}
      className="h-1.5 w-full overflow-hidden rounded-full bg-line"
    >
      <div
        className="h-full rounded-full bg-accent-solid motion-safe:transition-[width]"
        style={{ width: `${max > 0 ? Math.min(100, (100 * value) / max) : 0}%` }}
      />
    </div>
  );
}

/** For work of unknown length. */
export function Spinner({ children }: { children: ReactNode }): ReactNode {
  return (
    <span role="status" className="inline-flex items-center gap-2 text-muted">
      <LoaderCircle className="motion-safe:animate-spin" />
      {children}
    </span>
  );
}
