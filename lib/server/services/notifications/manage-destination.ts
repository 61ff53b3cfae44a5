import { shortName } from "@/lib/contracts/identifiers";
import type { TestResult } from "@/lib/contracts/notifications";
import { Problem } from "@/lib/contracts/problem";
import type { Db } from "../../db/database";
import type { NotificationDestination } from "../../db/generated/client";
import type { Gate } from "../../gate";
import { newId } from "../../ids";
import { type Actor, actorName, authorize } from "../actor";
import { addDelivery } from "./history";
import { send } from "./send";
import { decryptTarget } from "./target";

export async function findDestination(db: Db, id: string): Promise<NotificationDestination> {
  const row = shortName.safeParse(id).success && (await db.notificationDestination.findUnique({ where: { id } }));
  if (!row) throw new Problem("not_found", "That destination does not exist any more.");
  return row;
}

/** A row edited by SQL may hold any name, and must still be removable. */
function about(actor: Actor, row: NotificationDestination): { actor: string; destination_id: string; name: string } {
  return { actor: actorName(actor), destination_id: row.id, name: shortName.catch("unknown").parse(row.name) };
}

/** Once resumed, a destination hears of what still waits. */
export async function setPaused(
  { log }: Gate,
  actor: Actor,
  { id, paused }: { id: string; paused: boolean },
): Promise<void> {
  authorize(actor, "notifications.manage");
  await log.transact(async (transaction) => {
    const { db, now } = transaction;
    const row = await findDestination(db, id);
    if (paused === (row.paused !== null)) return;
    await db.notificationDestination.update({ where: { id }, data: { paused: paused ? "admin" : null, dueAt: now } });
    transaction.append(
      paused
        ? { type: "destination_paused", ...about(actor, row), cause: "admin" }
        : { type: "destination_resumed", ...about(actor, row) },
    );
  });
}

export async function removeDestination({ log }: Gate, actor: Actor, { id }: { id: string }): Promise<void> {
  authorize(actor, "notifications.manage");
  await log.transact(async (transaction) => {
    const row = await findDestination(transaction.db, id);
    await transaction.db.notificationDestination.delete({ where: { id } });
    transaction.append({ type: "destination_removed", ...about(actor, row) });
  });
}

/** Sends a test message now, once, even to a paused destination. */
export async function testDestination(
  { log, publicUrl }: Gate,
  actor: Actor,
  { id: destinationId }: { id: string },
): Promise<TestResult> {
  authorize(actor, "notifications.manage");
  const { db, keys, now } = await log.view();
  const target = decryptTarget(keys, await findDestination(db, destinationId));
  const id = `msg_${newId()}`;
  const message = { type: "test", at: now, url: `${publicUrl}/` } as const;
  const { delivered, result } = await send(target, id, message);
  await findDestination(db, destinationId);
  const state = delivered ? "delivered" : "failed";
  await addDelivery(db, { id, destinationId, message, fromIndex: 0n, toIndex: 0n, state, attempts: 1, result });
  return { delivered, result };
}
