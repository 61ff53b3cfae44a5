import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { Progress } from "@/components/ui/progress";
import { StateBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { approversNeeded, type Requirement } from "@/lib/approval/requirement";
import type { ApprovalDetail } from "@/lib/contracts/approvals";
import { Countdown } from "./countdown";

const LIST = new Intl.ListFormat("en-GB");

function whoMayDecide({ groups, each_group }: Requirement): string {
  if (groups.length === 0) return "Any reviewer may decide.";
  const names = new Intl.ListFormat("en-GB", { type: each_group ? "conjunction" : "disjunction" }).format(groups);
  return each_group ? `Needs a different person from each of ${names}.` : `Reviewers in ${names} may decide.`;
}

export function Quorum({
  requirement,
  owner,
  reviews,
  state,
  awaitedGroups,
  escalatesAt,
  now,
}: ApprovalDetail): ReactNode {
  const given = reviews.filter(({ verdict }) => verdict === "approve").length;
  // Several people from one group can reach the number while another group is still missing.
  const needed = Math.max(approversNeeded(requirement), state === "pending" ? given + 1 : given);
  return (
    <Card title="Reviews" actions={<span className="text-code text-muted">{`${given} of ${needed} approvals`}</span>}>
      <div className="flex flex-col gap-2">
        <Progress label="Approvals given" value={given} max={needed} />
        <p className="text-xs wrap-anywhere text-muted">
          {whoMayDecide(requirement)}
          {owner && requirement.allow_requester && " The agent’s owner counts as a reviewer."} One rejection ends it.
        </p>
        {state === "pending" && awaitedGroups.length > 0 && (
          <p className="text-xs font-medium wrap-anywhere">
            It also needs an approval from {LIST.format(awaitedGroups)}.
          </p>
        )}
        {state === "pending" && escalatesAt && (
          <p className="text-xs wrap-anywhere text-muted">
            Escalates to {requirement.escalate?.to} in <Countdown deadline={escalatesAt} now={now} />.
          </p>
        )}
      </div>
      {reviews.length > 0 && (
        <ul className="flex flex-col gap-3">
          {reviews.map(({ reviewer, verdict, reason, suggestion, signed, at }) => (
            <li key={reviewer} className="flex flex-col gap-1">
              <div className="flex items-start justify-between gap-2">
                <span className="font-medium wrap-anywhere">{reviewer}</span>
                <StateBadge state={verdict === "approve" ? "approved" : "rejected"} />
              </div>
              {reason && <MarkedText text={reason} />}
              {suggestion && (
                <p>
                  <span className="text-muted">Suggests: </span>
                  <MarkedText text={suggestion} />
                </p>
              )}
              <p className="text-xs text-muted">
                <Time at={at} />
                {signed && " · Signed with a passkey"}
              </p>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
