import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { STATE_LOOKS } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import type { ApprovalDetail, ApprovalState } from "@/lib/contracts/approvals";

const STATEMENTS: Record<Exclude<ApprovalState, "pending">, [title: string, meaning: string]> = {
  approved: ["This request was approved", "The agent may run exactly this, once, before the time runs out."],
  consumed: ["The agent used this approval", "It cannot be used again."],
  rejected: ["This request was rejected", "The agent may not run it."],
  expired: ["This request expired", "Time ran out before it was used. The agent may not run it, but can ask again."],
  cancelled: ["This request was cancelled", "It may not be run."],
};

const MAY_HAVE_RUN = [
  "This request may have run",
  "It is open in the restored data, and what happened to it later is not known. It cannot be used now. Find out whether the action ran before you approve it again.",
];

const CAUSES: Record<NonNullable<ApprovalDetail["cancelledBecause"]>, string> = {
  withdrawn: "The agent withdrew it.",
  agent_revoked: "The agent was revoked.",
  owner_disabled: "The agent’s owner was disabled.",
  owner_changed: "The agent’s owner changed.",
  frozen: "The agent was frozen.",
  restored: "The database was restored from a backup.",
};

/** Says in plain words what became of a request that no longer takes votes. */
export function Ending({ state, outcome, endedAt, cancelledBecause, mayHaveRun }: ApprovalDetail): ReactNode {
  if (state === "pending") return null;
  const [title, meaning] = mayHaveRun ? MAY_HAVE_RUN : STATEMENTS[state];
  const { tone, icon } = mayHaveRun ? ({ tone: "caution", icon: undefined } as const) : STATE_LOOKS[state];
  return (
    <Notice tone={tone} icon={icon} title={title}>
      {cancelledBecause && `${CAUSES[cancelledBecause]} `}
      {meaning}
      {state === "consumed" &&
        (outcome ? ` The agent reports that the action ${outcome}.` : " No outcome is reported yet.")}
      {endedAt && (
        <p className="mt-1 text-xs text-muted">
          <Time at={endedAt} />
        </p>
      )}
    </Notice>
  );
}
