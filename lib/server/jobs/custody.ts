// When these are due is read from the log, so that restarts and further instances neither skip nor repeat them.
import { isProblem } from "@/lib/contracts/problem";
import type { EntryType } from "@/lib/evidence/entries";
import { isLocked, lockedSession } from "../db/session";
import type { Gate } from "../gate";
import { latestEntry } from "../log/latest";
import { appendAlarm } from "../services/alarms/raise";
import { checkAs } from "../services/check/check-log";
import { isFinding } from "../services/check/faults";
import { keepCheckpoint } from "../services/checkpoints/kept-checkpoint";
import { eraseAs } from "../services/retention/erase-texts";

const ERASE_EVERY_MS = 3_600_000;

/** Whether the newest entry of the first type that the log has is at least `ageMs` old. */
async function isDue({ log }: Gate, ageMs: number, ...types: EntryType[]): Promise<boolean> {
  const view = await log.view();
  for (const type of types) {
    const latest = await latestEntry(view, type);
    // An entry stamped by a clock that was far ahead must not put the work off until then.
    if (latest) return Math.abs(Date.parse(view.now) - Date.parse(latest.entry.at)) >= ageMs;
  }
  return true;
}

async function runUntilStopped(steps: AsyncGenerator<unknown>, stopping: AbortSignal): Promise<void> {
  while (!(await steps.next()).done) if (stopping.aborted) await steps.return(undefined);
}

export async function checkIfDue(gate: Gate, stopping: AbortSignal): Promise<void> {
  const { checkEveryMs } = gate.settings;
  if (checkEveryMs === undefined) return;
  // Damage to the record of the last check is a reason to check, not to stop checking.
  const isCheckDue = (): Promise<boolean> =>
    isDue(gate, checkEveryMs, "log_checked", "log_created").catch((error: unknown) => {
      if (isFinding(error) && !gate.log.fault) return true;
      throw error;
    });
  const session = (await isCheckDue()) && (await lockedSession(gate.database, "check"));
  if (!session) return;
  try {
    if (await isCheckDue()) await runUntilStopped(checkAs(gate, "system"), stopping);
  } finally {
    await session.close();
  }
}

export async function eraseIfDue(gate: Gate, stopping: AbortSignal): Promise<void> {
  const { eraseAfterMs } = gate.settings;
  if (eraseAfterMs === undefined || (await isLocked(gate.db, "backup"))) return;
  if (!(await isDue(gate, Math.min(eraseAfterMs, ERASE_EVERY_MS), "texts_erased"))) return;
  await runUntilStopped(eraseAs(gate, "system", eraseAfterMs), stopping);
}

/** Once `stopping` has aborted, no alarm is logged: the next start refuses the log, and a new entry could hide a lost end. */
export async function keepCheckpointOrAlarm(gate: Gate, stopping?: AbortSignal): Promise<void> {
  try {
    await keepCheckpoint(gate);
  } catch (error) {
    if (isProblem(error) && error.code === "log_compromised" && !gate.log.fault && !stopping?.aborted) {
      await gate.log.transact((transaction) => appendAlarm(transaction, "checkpoint_mismatch", error.message));
    }
    throw error;
  }
}
