import type { CheckEvent, CheckResult } from "@/lib/contracts/check";
import { Problem } from "@/lib/contracts/problem";
import { checkpointAsKept, parseCheckpoint } from "@/lib/evidence/checkpoint";
import { splitNote } from "@/lib/evidence/note";
import type { Gate } from "../../gate";
import { type Actor, actorName, authorize } from "../actor";
import { appendAlarm } from "../alarms/raise";
import { readSavedCheckpoints } from "../checkpoints/kept-checkpoint";
import { isFinding } from "./faults";
import { inspectLog } from "./inspect";

/** Checks the whole log, logs the result and raises an alarm on a fault. `since` is a checkpoint kept from earlier. */
export async function* checkLog(
  gate: Gate,
  actor: Actor,
  input: { since?: string | undefined } = {},
): AsyncGenerator<CheckEvent> {
  authorize(actor, "log.read");
  const since = input.since === undefined ? undefined : checkpointAsKept(input.since);
  try {
    if (since !== undefined) parseCheckpoint(splitNote(since).text);
  } catch (error) {
    throw new Problem("invalid_request", `That is not a checkpoint. ${(error as Error).message}`);
  }
  yield* checkAs(gate, actorName(actor), since);
}

export async function* checkAs(gate: Gate, actor: string, since?: string): AsyncGenerator<CheckEvent> {
  const checkpoints = [since, ...(await readSavedCheckpoints(gate))].filter((note) => note !== undefined);
  const result = yield* inspectLog(gate, checkpoints);
  await recordCheck(gate, actor, result);
  yield { type: "result", ...result };
}

/** A log too damaged to be extended takes no record. It refuses all work and shows a standing alarm instead. */
export async function recordCheck({ log }: Gate, actor: string, result: CheckResult): Promise<void> {
  const { size, faults, faultCount } = result;
  const [first] = faults;
  const unlessDamaged = (error: unknown): void => {
    if (!first || !isFinding(error)) throw error;
  };
  const listed = faults.map(({ code, index }) => ({ code, index }));
  await log
    .transact(async (transaction) => {
      const entry = { type: "log_checked", actor, size, fault_count: faultCount, faults: listed } as const;
      transaction.append(entry, first && { messages: faults.map(({ message }) => message) });
      if (!first) return;
      const subject = first.index === null ? first.code : `entry:${first.index}`;
      await appendAlarm(transaction, subject, `The whole-log check failed. ${first.message}`).catch(unlessDamaged);
    })
    .catch(unlessDamaged);
}
