import {
  Ban,
  CircleCheck,
  CircleHelp,
  CircleMinus,
  CirclePause,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { RunStatus, RunSummary, StepState } from "@/lib/contracts/runs";

const LOOKS: Record<RunStatus | StepState, [tone: Tone, icon: LucideIcon, word: string]> = {
  running: ["accent", LoaderCircle, "Running"],
  suspended: ["info", CirclePause, "Waiting for approval"],
  completed: ["good", CircleCheck, "Completed"],
  denied: ["danger", Ban, "Denied"],
  failed: ["danger", CircleX, "Failed"],
  blocked: ["neutral", CircleMinus, "Not run"],
  not_run: ["neutral", CircleMinus, "Not run"],
  waiting: ["info", CirclePause, "Waiting"],
  succeeded: ["good", CircleCheck, "Succeeded"],
  outcome_unknown: ["caution", CircleHelp, "Outcome unknown"],
};

export function ProgressBadge({ state }: { state: RunStatus | StepState }): ReactNode {
  const [tone, icon, word] = LOOKS[state];
  return <Badge {...{ tone, icon }}>{word}</Badge>;
}

/** "Failed" would suggest that nothing happened, so an unknown outcome has its own word. */
export function RunBadge({ run: { status, code } }: { run: RunSummary }): ReactNode {
  return <ProgressBadge state={code === "outcome_unknown" ? code : status} />;
}
