// The one colour, icon and word of each outcome and each approval state.
import {
  Ban,
  CheckCheck,
  CircleCheck,
  CircleX,
  Clock,
  Hand,
  TimerOff,
  TriangleAlert,
  Undo2,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ApprovalState } from "@/lib/contracts/approvals";
import type { Outcome } from "@/lib/contracts/outcome";
import { Badge } from "./badge";
import type { Tone } from "./tone";

interface Look {
  tone: Tone;
  icon: LucideIcon;
  word: string;
}

export const OUTCOME_LOOKS: Record<Outcome, Look> = {
  allow: { tone: "good", icon: CircleCheck, word: "Allow" },
  warn: { tone: "caution", icon: TriangleAlert, word: "Warn" },
  require_approval: { tone: "info", icon: Hand, word: "Require approval" },
  block: { tone: "danger", icon: Ban, word: "Block" },
};

export const STATE_LOOKS: Record<ApprovalState, Look> = {
  pending: { tone: "info", icon: Clock, word: "Pending" },
  approved: { tone: "good", icon: CircleCheck, word: "Approved" },
  consumed: { tone: "accent", icon: CheckCheck, word: "Consumed" },
  rejected: { tone: "danger", icon: CircleX, word: "Rejected" },
  expired: { tone: "caution", icon: TimerOff, word: "Expired" },
  cancelled: { tone: "neutral", icon: Undo2, word: "Cancelled" },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  const { word, ...look } = OUTCOME_LOOKS[outcome];
  return <Badge {...look}>{word}</Badge>;
}

export function StateBadge({ state }: { state: ApprovalState }): ReactNode {
  const { word, ...look } = STATE_LOOKS[state];
  return <Badge {...look}>{word}</Badge>;
}
