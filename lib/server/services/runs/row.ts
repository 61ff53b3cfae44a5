// A run's row says who may move it next. Every change to it commits with the entry that tells of it.
import { isOpen, type Step } from "@/lib/approval/machine";
import type { ApprovalState } from "@/lib/contracts/approvals";
import type { RunEnding } from "@/lib/contracts/runs";
import type { JsonObject } from "@/lib/json/value";
import type { RunState } from "@/lib/loop/state";
import type { Run as RunRow } from "../../db/generated/client";
import type { Keys } from "../../keys";
import { decrypt, encrypt } from "../../log/encryption";
import type { LogTransaction } from "../../log/transaction";

/** A running run whose instance has been silent for this long is ended by any other. */
export const LEASE_MS = 20_000;

export type Run = Pick<RunRow, "id" | "agent" | "startedBy">;

export interface Close {
  actor: string;
  status: RunEnding;
  code?: string | undefined;
  texts?: JsonObject | undefined;
}

export function leaseFrom(now: string): Date {
  return new Date(Date.parse(now) + LEASE_MS);
}

/** With all this bound in, SQL cannot hand a session to another run, agent, person or approval. */
function placeOf({ id, agent, startedBy }: Run, approvalId: string | null): string {
  return `runs/${JSON.stringify([id, agent, startedBy, approvalId])}`;
}

export function sealSession(keys: Keys, run: Run, approvalId: string, state: RunState): Buffer<ArrayBuffer> {
  return encrypt(keys, placeOf(run, approvalId), JSON.stringify(state));
}

/** Undefined if the row was edited in the database. */
export function unsealSession(keys: Keys, row: RunRow): RunState | undefined {
  const text = row.session && decrypt(keys, placeOf(row, row.approvalId), row.session);
  return text ? (JSON.parse(text) as RunState) : undefined;
}

/** Logs the ending and purges the session. The caller has seen, under the lock, that the run is open. */
export async function closeRun(transaction: LogTransaction, { id, agent }: Run, close: Close): Promise<void> {
  const { actor, status, code, texts } = close;
  const data = { status, code, endedAt: transaction.now, leasedUntil: null, approvalId: null, session: null };
  await transaction.db.run.updateMany({ where: { id }, data });
  transaction.append({ type: "run_ended", actor, run_id: id, agent, status, code }, texts);
  transaction.announce({ topic: "run", id });
}

/** Ends the runs whose approvals these steps have just ended unused, in the same transaction. */
export async function closeWaitingRuns(
  transaction: LogTransaction,
  moved: readonly { state: ApprovalState; step: Step }[],
): Promise<void> {
  const ended = new Map(
    moved.filter(({ state }) => !isOpen(state) && state !== "consumed").map((each) => [each.step.approval_id, each]),
  );
  if (ended.size === 0) return;
  const where = { approvalId: { in: [...ended.keys()] } };
  for (const row of await transaction.db.run.findMany({ where, omit: { session: true } })) {
    const { state, step } = ended.get(row.approvalId!)!;
    const code = step.type === "approval_cancelled" ? step.cause : state;
    await closeRun(transaction, row, { actor: step.actor, status: "denied", code });
  }
}
