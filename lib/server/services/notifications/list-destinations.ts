import {
  type DeliverySummary,
  type DestinationSummary,
  KEPT_DELIVERIES,
  type MailSettings,
} from "@/lib/contracts/notifications";
import type { NotificationDelivery, NotificationDestination } from "../../db/generated/client";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { computeRevision } from "../stale-edit";
import { decryptTarget, hostOfTarget, type MailTarget } from "./target";
import { wordingOf } from "./wording";

const NEWEST = { createdAt: "desc" } as const;

function summaryOf(
  delivery: NotificationDelivery,
  { name, paused, leasedUntil, dueAt }: NotificationDestination,
): DeliverySummary {
  const { id, attempts, result } = delivery;
  const state = delivery.state as DeliverySummary["state"];
  const retryAt = state === "sending" && !paused && !leasedUntil ? dueAt.toISOString() : undefined;
  const { title } = wordingOf(JSON.parse(delivery.message));
  return {
    id,
    destination: name,
    title,
    state,
    attempts,
    result,
    createdAt: delivery.createdAt.toISOString(),
    retryAt,
  };
}

function withoutPassword({ host, port, security, username, oauth, from, to }: MailTarget): MailSettings {
  return { host, port, security, username, oauth, from, to };
}

export async function listDestinations({ log }: Gate, actor: Actor): Promise<DestinationSummary[]> {
  authorize(actor, "notifications.manage");
  const { db, keys } = await log.view();
  const include = { deliveries: { orderBy: NEWEST, take: 1 } };
  const rows = await db.notificationDestination.findMany({ include, orderBy: { name: "asc" } });
  return rows.map((row) => {
    const { id, name, channel, groups, quietSeconds, paused, deliveries } = row;
    const target = decryptTarget(keys, row);
    return {
      id,
      name,
      channel: channel as DestinationSummary["channel"],
      groups,
      quietSeconds,
      paused: paused as DestinationSummary["paused"],
      host: target ? hostOfTarget(target) : null,
      mail: target?.channel === "email" ? withoutPassword(target) : undefined,
      latest: deliveries[0] && summaryOf(deliveries[0], row),
      revision: computeRevision(Number(row.logIndex)),
    };
  });
}

/** The newest messages, of one destination or of all. */
export async function listDeliveries({ db }: Gate, actor: Actor, destinationId?: string): Promise<DeliverySummary[]> {
  authorize(actor, "notifications.manage");
  const rows = await db.notificationDelivery.findMany({
    where: { destinationId },
    include: { destination: true },
    orderBy: NEWEST,
    take: KEPT_DELIVERIES,
  });
  return rows.map((row) => summaryOf(row, row.destination));
}
