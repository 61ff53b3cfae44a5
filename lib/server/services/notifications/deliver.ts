import type { Gate } from "../../gate";
import type { Attempt } from "./channels/attempt";
import type { Claim } from "./claim";
import { send } from "./send";
import { decryptTarget } from "./target";

const FIRST_BACKOFF_SECONDS = 2;
/** Newer requests wait behind a failing message, so this is also how late a receiver that is back hears of them. */
const MAX_BACKOFF_SECONDS = 300;

/** `chance`, from 0 to 1, keeps destinations that failed together from coming back together. */
export function backoffSeconds(attempts: number, chance: number): number {
  return Math.min(FIRST_BACKOFF_SECONDS * 2 ** (attempts - 1), MAX_BACKOFF_SECONDS) * (1 - chance / 4);
}

/** Ends the lease, unless it ran out and another instance has taken over. */
async function settle({ db }: Gate, { destination, delivery }: Claim, attempt: Attempt): Promise<void> {
  const { delivered, result, retryAfterSeconds = 0 } = attempt;
  const ownPause = delivered ? destination.quietSeconds : backoffSeconds(delivery.attempts, Math.random());
  await db.$transaction(async (db) => {
    // A destination that was edited meanwhile does not wait on account of its former address.
    const held = await db.$executeRaw`
      UPDATE notification_destinations SET leased_until = NULL, due_at = CASE
        WHEN log_index <> ${destination.logIndex} THEN due_at
        ELSE statement_timestamp() + make_interval(secs => ${Math.max(ownPause, retryAfterSeconds)}::float8) END
      WHERE id = ${destination.id} AND leased_until = ${destination.leasedUntil}`;
    if (held === 0) return;
    const state = delivered ? "delivered" : "sending";
    await db.notificationDelivery.update({ where: { id: delivery.id }, data: { state, result } });
  });
}

async function pauseAsGone({ log }: Gate, { destination: { id, name, logIndex } }: Claim): Promise<void> {
  await log.transact(async (transaction) => {
    const where = { id, logIndex, paused: null };
    const { count } = await transaction.db.notificationDestination.updateMany({ where, data: { paused: "gone" } });
    if (count === 0) return;
    transaction.append({ type: "destination_paused", actor: "system", destination_id: id, name, cause: "gone" });
  });
}

/** Makes the attempt that was claimed and records what came of it. */
export async function deliver(gate: Gate, claim: Claim, stopping: AbortSignal): Promise<void> {
  const { destination, delivery } = claim;
  const target = decryptTarget((await gate.log.view()).keys, destination);
  const attempt = await send(target, delivery.id, JSON.parse(delivery.message), stopping);
  if (attempt.gone) await pauseAsGone(gate, claim);
  await settle(gate, claim, attempt);
}
