// The outbox has a row for each log entry that calls on reviewers. Entries commit in order, so a reader needs nothing
// but a cursor, and a request costs one row however many destinations and browsers there are.
import type { Approval, Step } from "@/lib/approval/machine";
import { ANY_REVIEWER, askedGroups } from "@/lib/approval/routing";
import type { Cause, Message } from "@/lib/contracts/notifications";
import type { Db } from "../../db/database";
import type { LogTransaction } from "../../log/transaction";

const LISTED_KINDS = 5;

interface Call {
  index: number;
  approval: Approval;
  /** Left out for a new request. */
  move?: { before: Approval; step: Step };
}

function calledBy({ approval, move }: Call): { cause: Cause; groups: string[] } {
  const asked = askedGroups(approval);
  if (!move) return { cause: "requested", groups: asked };
  const { before, step } = move;
  if (step.type === "approval_rerouted") return { cause: "rerouted", groups: [step.group] };
  if (step.type === "approval_escalated") return { cause: "escalated", groups: [step.group] };
  const askedBefore = askedGroups(before);
  return { cause: "returned", groups: asked.filter((group) => !askedBefore.includes(group)) };
}

/** Notes whom these entries call on, to commit with them. */
export async function callReviewers({ db }: LogTransaction, calls: readonly Call[]): Promise<void> {
  const data = calls
    .map((call) => ({ logIndex: call.index, approvalId: call.approval.id, ...calledBy(call) }))
    .filter(({ groups }) => groups.length > 0);
  if (data.length > 0) await db.notificationOutbox.createMany({ data });
}

interface Span {
  /** Null for every group. */
  groups: readonly string[] | null;
  from: number | bigint;
  /** Exclusive. */
  to: number | bigint;
}

interface KindRow {
  agent: string;
  capability: string;
  count: number;
  total: number;
  deadline: Date;
  id: string;
  cause: Cause;
  groups: string[];
}

/** One message for all in a span of the log that still waits, if anything does. */
export async function composeMessage(db: Db, publicUrl: string, span: Span, at: string): Promise<Message | undefined> {
  const rows = await db.$queryRaw<KindRow[]>`
    WITH waiting AS (
      SELECT DISTINCT ON (approval.id) approval.id, agent, capability, deadline, cause, call.groups
      FROM notification_outbox call JOIN approvals approval ON approval.id = call.approval_id
      WHERE call.log_index >= ${span.from} AND call.log_index < ${span.to}
        AND state = 'pending' AND deadline > statement_timestamp()
        AND EXISTS (SELECT FROM unnest(call.groups) AS named WHERE named = ANY (asked)
          AND (${span.groups === null} OR named = ANY (${[ANY_REVIEWER, ...(span.groups ?? [])]}::text[])))
      ORDER BY approval.id, call.log_index DESC)
    SELECT agent, capability, count(*)::int AS count, (sum(count(*)) OVER ())::int AS total,
      min(min(deadline)) OVER () AS deadline, min(id) AS id, min(cause) AS cause, min(groups) AS groups
    FROM waiting GROUP BY agent, capability ORDER BY count DESC, agent, capability LIMIT ${LISTED_KINDS}`;
  if (!rows[0]) return undefined;
  const { total, id, cause, agent, capability, groups } = rows[0];
  const deadline = rows[0].deadline.toISOString();
  const queue = `${publicUrl}/approvals`;
  if (total === 1) {
    return {
      type: "request",
      at,
      url: `${queue}/${encodeURIComponent(id)}`,
      id,
      cause,
      agent,
      capability,
      groups,
      deadline,
    };
  }
  const kinds = rows.map(({ agent, capability, count }) => ({ agent, capability, count }));
  return { type: "digest", at, url: queue, count: total, kinds, deadline };
}

/** No message mentions a request that has been decided, so its rows can go. */
export async function purgeOutbox(db: Db): Promise<void> {
  await db.$executeRaw`
    DELETE FROM notification_outbox
    WHERE NOT EXISTS (SELECT FROM approvals WHERE id = approval_id AND state = 'pending')`;
}
