import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

export type ShowRule = (id: string | undefined) => void;

interface RuleHeadingProps {
  index: number;
  id: string | undefined;
  onShowRule: ShowRule;
}

/** Names the rule that a remark is about, away from the list of rules. */
export function RuleHeading({ index, id, onShowRule }: RuleHeadingProps): ReactNode {
  return (
    <div className="flex items-center justify-between gap-3">
      <p className="min-w-0 wrap-anywhere">
        <span className="font-medium">Rule {index + 1}</span> <code className="text-xs text-muted">{id}</code>
      </p>
      <Button size="small" variant="ghost" aria-label={`Show rule ${index + 1}`} onClick={() => onShowRule(id)}>
        Show rule
      </Button>
    </div>
  );
}
