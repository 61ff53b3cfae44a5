import { setTimeout as sleep } from "node:timers/promises";
import type { Gate } from "../gate";
import { logger } from "../logger";
import { findPendingRestore } from "../services/backup/pending-restore";
import { claim, dueDestinations } from "../services/notifications/claim";
import { deliver } from "../services/notifications/deliver";
import { watchApprovals } from "../services/notifications/wait";

/** Retries, digests and lapsed leases fall due without any event. */
const LOOK_EVERY_MS = 1000;
/** However many events arrive, the database is asked no more often than this. */
const REST_MS = 100;

/** Runs until the server stops. Each destination is served on its own, so a slow one holds up no other. */
export async function deliverNotifications(gate: Gate, stopping: AbortSignal): Promise<void> {
  const underWay = new Set<Promise<unknown>>();
  const watch = watchApprovals(gate.events, stopping);
  try {
    while (!stopping.aborted) {
      const due = await dueDestinations(gate.db);
      // A restored copy has the real installation's destinations.
      const isPaused = due.length > 0 && (await findPendingRestore(await gate.log.view())) !== undefined;
      for (const id of isPaused ? [] : due) {
        const claimed = await claim(gate, id);
        if (!claimed) continue;
        const sending: Promise<unknown> = deliver(gate, claimed, stopping)
          .catch((error: unknown) =>
            logger.warn({ err: error }, "A notification was not settled and will be sent again"),
          )
          .finally(() => underWay.delete(sending));
        underWay.add(sending);
      }
      await sleep(REST_MS);
      await watch.next(LOOK_EVERY_MS - REST_MS);
    }
  } finally {
    watch.end();
    await Promise.all(underWay);
  }
}
