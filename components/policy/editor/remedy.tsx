import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { Finding } from "@/lib/policy/analysis/finding";

export type MoveRule = (from: number, to: number) => void;

interface RemedyProps {
  finding: Finding;
  disabled?: boolean;
  onMove: MoveRule;
}

/** The one-click fix for a shadowed rule. */
export function Remedy({ finding: { code, ruleIndex, related }, disabled, onMove }: RemedyProps): ReactNode {
  if (code !== "shadowed_rule" || !related?.length) return null;
  const first = related.reduce((least, one) => Math.min(least, one));
  return (
    <Button size="small" disabled={disabled} onClick={() => onMove(ruleIndex, first)}>
      Move above rule {first + 1}
    </Button>
  );
}
