import type { Gate } from "../../gate";
import type { NewEntry } from "../../log/draft";
import type { Log } from "../../log/log";
import { actorName, OPERATOR } from "../actor";
import { closeOpenApprovals } from "../approvals/close";
import { revokeFeedTokens } from "../feed/tokens";
import { appendFreeze } from "../freeze/freeze";
import { retireSupersededKeys } from "../keys/rotate-key";
import { expireLinks } from "../people/link";
import { closeSessions } from "../sessions/end-sessions";
import { openAt } from "../sessions/session";
import { RESTORE_FREEZE_ACTOR } from "./pending-restore";

const APPROVALS_PER_TRANSACTION = 100;
const FREEZE_NOTE = "The database went back to an earlier state, which undid later freezes and revocations.";

export interface FreshStart {
  /** How many open approvals were closed. */
  cancelled: number;
  /** The verifier key, if a key had to be rotated. */
  keyAfterRotation: string | undefined;
}

/** Cancels each open approval, or logs its expiry, with the cause `restored`. Returns their number. */
async function closeAllApprovals(log: Log): Promise<number> {
  const step = { actor: actorName(OPERATOR), cause: "restored" } as const;
  const open = { state: { in: ["pending", "approved"] } };
  for (let closedCount = 0; ;) {
    const batchCount = await log.transact(async (transaction) => {
      const { db, now } = transaction;
      if (!(await db.approval.findFirst({ where: open, select: { id: true } }))) return undefined;
      for (const [type, deadline] of [
        ["approval_cancelled", { gt: now }],
        ["approval_expired", { lte: now }],
      ] as const) {
        await closeOpenApprovals(transaction, { deadline }, { type, ...step }, APPROVALS_PER_TRANSACTION);
      }
      return transaction.drafts.filter(({ entry }) => "cause" in entry).length;
    });
    if (batchCount === undefined) return closedCount;
    closedCount += batchCount;
  }
}

/**
 * Logs `entries`, which say that the database has gone back in time, and ends what may have ended since: an approval
 * that looks open may have been used, as may a link, and a session or feed token may have been revoked. Then it
 * freezes all agents, as their keys may have been revoked too.
 */
export async function startAfresh({ log }: Gate, ...entries: NewEntry[]): Promise<FreshStart> {
  const keyAfterRotation = await log.transact(async (transaction) => {
    for (const entry of entries) transaction.append(entry);
    const key = await retireSupersededKeys(transaction);
    await expireLinks(transaction);
    await revokeFeedTokens(transaction, actorName(OPERATOR));
    const open = await transaction.db.session.groupBy({ by: ["email"], where: openAt(transaction.now) });
    for (const { email } of open) await closeSessions(transaction, actorName(OPERATOR), { email });
    return key;
  });
  // Before the freeze, which would cancel them with the cause `frozen`.
  const cancelled = await closeAllApprovals(log);
  await log.reconfigure((transaction) => appendFreeze(transaction, RESTORE_FREEZE_ACTOR, { note: FREEZE_NOTE }));
  return { cancelled, keyAfterRotation };
}
