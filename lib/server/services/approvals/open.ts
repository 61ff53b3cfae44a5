import { approvalOpenedBy } from "@/lib/approval/machine";
import type { ApprovalBody } from "@/lib/contracts/approvals";
import type { EntryOf } from "@/lib/evidence/entries";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { callReviewers } from "../notifications/outbox";
import { approvalBody } from "./body";
import { queueRow } from "./queue-row";

/** Queues the approval that a decision asks for, if it asks for one. */
export async function openApproval(
  gate: Gate,
  transaction: LogTransaction,
  index: number,
  entry: EntryOf<"decision">,
  canonical: string,
): Promise<ApprovalBody | undefined> {
  const approval = approvalOpenedBy(entry);
  if (!approval) return undefined;
  const row = queueRow(approval, { index, entry });
  await transaction.db.approval.createMany({ data: row });
  await callReviewers(transaction, [{ index, approval }]);
  transaction.announce({ topic: "approval", id: row.id, agent: row.agent });
  return approvalBody(gate, { approval, intention: { canonical }, reviews: [] }, transaction.now);
}
