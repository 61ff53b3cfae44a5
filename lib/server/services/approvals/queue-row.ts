import type { Approval } from "@/lib/approval/machine";
import { askedGroups } from "@/lib/approval/routing";
import type { RequestSummary } from "@/lib/contracts/approvals";
import { bareName } from "@/lib/evidence/actor";
import type { EntryOf } from "@/lib/evidence/entries";

type QueueRow = RequestSummary & { escalatesAt: string | null; decidedAt: string | null };

/** The columns that a step can change. */
type MovingColumns = Pick<QueueRow, "state" | "deadline" | "decidedAt" | "asked" | "voters" | "escalatesAt">;

export function movingColumns(approval: Approval): MovingColumns {
  const { state, deadline, decidedAt, votes, escalatesAt } = approval;
  const voters = votes.map(({ actor }) => bareName(actor));
  return {
    state,
    deadline,
    decidedAt,
    asked: askedGroups(approval),
    voters,
    escalatesAt: state === "pending" ? escalatesAt : null,
  };
}

/** What the `approvals` table must hold for an approval. */
export function queueRow(
  approval: Approval,
  { index, entry }: { index: number; entry: EntryOf<"decision"> },
): QueueRow {
  return {
    id: approval.id,
    agent: bareName(approval.requester),
    owner: approval.owner,
    capability: entry.capability,
    intentionHash: approval.intentionHash,
    ruleId: entry.record.matched_rule_ids[0]!,
    logIndex: index,
    requestedAt: entry.at,
    ...movingColumns(approval),
  };
}

/** The first column in which a stored row departs from what it must hold. */
export function differingColumn(row: Record<string, unknown> | undefined, expected: QueueRow): string | undefined {
  const asText = (value: unknown): string => String(value instanceof Date ? value.toJSON() : value);
  return Object.entries(expected).find(([column, value]) => asText(row?.[column]) !== asText(value))?.[0];
}
