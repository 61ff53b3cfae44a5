import type { Db } from "../../db/database";
import type { NotificationDelivery, NotificationDestination } from "../../db/generated/client";
import type { Gate } from "../../gate";
import { newId } from "../../ids";
import { addDelivery } from "./history";
import { composeMessage } from "./outbox";
import { SEND_TIMEOUT_SECONDS } from "./send";

const LEASE_MS = 3 * SEND_TIMEOUT_SECONDS * 1000;
const IS_DUE = `
  paused IS NULL AND due_at <= statement_timestamp() AND coalesce(leased_until <= statement_timestamp(), true)
  AND (EXISTS (SELECT FROM notification_outbox call WHERE call.log_index >= destination.cursor)
    OR EXISTS (SELECT FROM notification_deliveries WHERE destination_id = destination.id AND state = 'sending'))`;

export interface Claim {
  destination: NotificationDestination;
  delivery: NotificationDelivery;
}

export async function dueDestinations(db: Db): Promise<string[]> {
  const query = `SELECT id FROM notification_destinations destination WHERE ${IS_DUE}`;
  return (await db.$queryRawUnsafe<{ id: string }[]>(query)).map(({ id }) => id);
}

/** The message that is still being tried, unless it has lost its point; else one for all that has come in since. */
async function nextDelivery(
  db: Db,
  publicUrl: string,
  destination: NotificationDestination,
  { at, end }: { at: string; end: bigint },
): Promise<NotificationDelivery | undefined> {
  const { id: destinationId, cursor } = destination;
  const groups = destination.groups.length > 0 ? destination.groups : null;
  const unsent = await db.notificationDelivery.findFirst({ where: { destinationId, state: "sending" } });
  if (unsent) {
    const { id, fromIndex: from, toIndex: to } = unsent;
    const isWanted = (await composeMessage(db, publicUrl, { groups, from, to }, at)) !== undefined;
    const data = isWanted ? { attempts: { increment: 1 } } : { state: "dropped" };
    const updated = await db.notificationDelivery.update({ where: { id }, data });
    if (isWanted) return updated;
  }
  const message = await composeMessage(db, publicUrl, { groups, from: cursor, to: end }, at);
  await db.notificationDestination.update({ where: { id: destinationId }, data: { cursor: end } });
  const span = { fromIndex: cursor, toIndex: end };
  const first = { state: "sending", attempts: 1, result: "" } as const;
  return message && addDelivery(db, { id: `msg_${newId()}`, destinationId, message, ...span, ...first });
}

/** Leases a destination to this instance for one attempt. The transaction is over before anything is sent. */
export function claim({ db, publicUrl }: Gate, id: string): Promise<Claim | undefined> {
  return db.$transaction(async (db) => {
    const [due] = await db.$queryRawUnsafe<{ now: Date; size: bigint }[]>(
      `SELECT statement_timestamp() AS now, (SELECT size FROM log_head) AS size
       FROM notification_destinations destination WHERE id = $1 AND ${IS_DUE} FOR UPDATE OF destination SKIP LOCKED`,
      id,
    );
    if (!due) return undefined;
    const found = await db.notificationDestination.findUniqueOrThrow({ where: { id } });
    // Another instance may have moved the cursor past the size that the locking query saw.
    const end = due.size > found.cursor ? due.size : found.cursor;
    const delivery = await nextDelivery(db, publicUrl, found, { at: due.now.toISOString(), end });
    if (!delivery) return undefined;
    const data = { leasedUntil: new Date(due.now.getTime() + LEASE_MS) };
    return { delivery, destination: await db.notificationDestination.update({ where: { id }, data }) };
  });
}
