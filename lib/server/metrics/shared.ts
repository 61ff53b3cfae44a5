import type { Gate } from "../gate";
import { listAlarms } from "../services/alarms/open-alarms";

/** What is read from the database, and so is the same on every instance. */
export const SHARED_FIGURES = {
  log_entries: "Entries in the log.",
  approvals_pending: "Requests that wait for a reviewer.",
  approvals_oldest_pending_seconds: "How long the oldest pending request has waited, or 0.",
  alarms_open: "Integrity alarms that no admin has acknowledged, up to 100.",
} as const;
export type SharedFigures = Record<keyof typeof SHARED_FIGURES, number>;

export async function readShared(gate: Gate): Promise<SharedFigures> {
  const { db, head, now } = await gate.log.view();
  const { _count, _min } = await db.approval.aggregate({
    where: { state: "pending", deadline: { gt: now } },
    _count: true,
    _min: { requestedAt: true },
  });
  return {
    log_entries: head.size,
    approvals_pending: _count,
    approvals_oldest_pending_seconds: Math.max(0, Date.parse(now) - (_min.requestedAt?.getTime() ?? Infinity)) / 1000,
    alarms_open: (await listAlarms(gate)).length,
  };
}
