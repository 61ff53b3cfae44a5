import { type Approval, stateAt } from "@/lib/approval/machine";
import type { ApprovalBody, Review } from "@/lib/contracts/approvals";
import type { Gate } from "../../gate";

export function approvalBody(
  { publicUrl }: Gate,
  { approval, intention, reviews }: { approval: Approval; intention: { canonical: string } | null; reviews: Review[] },
  now: string,
): ApprovalBody {
  return {
    id: approval.id,
    decision_id: approval.decisionId,
    state: stateAt(approval, now),
    intention_hash: approval.intentionHash,
    canonical_intention: intention?.canonical ?? null,
    expires_at: approval.deadline,
    url: `${publicUrl}/approvals/${approval.id}`,
    ...(approval.mayHaveRun && { may_have_run: true }),
    reviews,
  };
}
