import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  heading?: "h1" | "h2" | "h3";
  action?: ReactNode;
  /** What to do next. */
  children: ReactNode;
}

export function EmptyState({
  icon: Icon,
  title,
  heading: Heading = "h2",
  action,
  children,
}: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-4 py-14 text-center">
      <span className="mb-4 rounded-xl border bg-canvas p-2.5 text-muted">
        <Icon className="size-5" />
      </span>
      <Heading className="text-base font-semibold">{title}</Heading>
      <p className="mt-1 max-w-md text-balance wrap-anywhere text-muted">{children}</p>
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
