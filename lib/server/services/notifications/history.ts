import { type DeliveryState, KEPT_DELIVERIES, type Message } from "@/lib/contracts/notifications";
import type { Db } from "../../db/database";
import type { NotificationDelivery } from "../../db/generated/client";

type NewDelivery = Omit<NotificationDelivery, "message" | "createdAt"> & { message: Message; state: DeliveryState };

/** Adds to a destination's history, and drops what is too old to keep. */
export async function addDelivery(db: Db, { message, ...columns }: NewDelivery): Promise<NotificationDelivery> {
  const data = { ...columns, message: JSON.stringify(message), createdAt: message.at };
  const added = await db.notificationDelivery.create({ data });
  await db.$executeRaw`
    DELETE FROM notification_deliveries WHERE state <> 'sending' AND id IN (
      SELECT id FROM notification_deliveries WHERE destination_id = ${added.destinationId}
      ORDER BY created_at DESC OFFSET ${KEPT_DELIVERIES})`;
  return added;
}
