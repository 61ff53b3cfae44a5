import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Settings } from "../config";
import { followDatabaseClock } from "../db/clock";
import type { Gate } from "../gate";
import { purgeClaims } from "../log/claims";
import { logger } from "../logger";
import { jobFailures } from "../metrics/counts";
import { writeLastUses } from "../services/agents/last-use";
import { tallyDecisions } from "../services/hits/tally";
import { sendCheckpoint } from "../services/checkpoints/send-checkpoint";
import { purgeOutbox } from "../services/notifications/outbox";
import { tendRuns } from "../services/runs/tend-runs";
import { deliverNotifications } from "./notifications";
import { checkIfDue, eraseIfDue, keepCheckpointOrAlarm } from "./custody";
import { settleApprovals } from "../services/approvals/close";

interface Job {
  name: string;
  everyMs: number | ((settings: Settings) => number);
  /** It runs once more as the server stops. */
  atStop?: true;
  /** Must be safe to run on several instances at once. */
  run(gate: Gate, stopping: AbortSignal): Promise<unknown>;
}

const JOBS: readonly Job[] = [
  { name: "settle approvals", everyMs: 1000, run: settleApprovals },
  { name: "tend runs", everyMs: 500, run: tendRuns },
  { name: "renew the leases of runs", everyMs: 4000, run: ({ runs, db }) => runs.renewLeases(db) },
  { name: "follow the database's clock", everyMs: 5000, run: ({ db }) => followDatabaseClock(db) },
  { name: "purge idempotency keys", everyMs: 60_000, run: ({ db }) => purgeClaims(db) },
  { name: "keep the checkpoint", everyMs: (set) => set.checkpointEveryMs, atStop: true, run: keepCheckpointOrAlarm },
  { name: "send the checkpoint", everyMs: (set) => set.checkpointEveryMs, run: sendCheckpoint },
  { name: "check the whole log", everyMs: (set) => Math.min(set.checkEveryMs ?? Infinity, 60_000), run: checkIfDue },
  { name: "erase old texts", everyMs: (set) => Math.min(set.eraseAfterMs ?? Infinity, 60_000), run: eraseIfDue },
  { name: "note the last use of keys", everyMs: 5000, atStop: true, run: writeLastUses },
  { name: "tally decisions", everyMs: 2000, run: tallyDecisions },
  { name: "deliver notifications", everyMs: 1000, run: deliverNotifications },
  { name: "purge the outbox", everyMs: 60_000, run: ({ db }) => purgeOutbox(db) },
];

/** Returns a function that stops the jobs and waits for those under way. */
export function startJobs(gate: Gate): () => Promise<void> {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const loops = JOBS.map(async ({ name, everyMs, atStop, run }) => {
    let wasFailing = false;
    jobFailures.add(name, 0);
    const pause = typeof everyMs === "number" ? everyMs : everyMs(gate.settings);
    for (let goesOn = true; goesOn;) {
      goesOn = await sleep(pause, true, { signal: stopping.signal }).catch(() => false);
      if (!goesOn && !atStop) break;
      try {
        await run(gate, stopping.signal);
        wasFailing = false;
      } catch (error) {
        jobFailures.add(name);
        if (!wasFailing) logger.warn({ err: error }, `The job "${name}" failed and will be tried again`);
        wasFailing = true;
      }
    }
  });
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}
