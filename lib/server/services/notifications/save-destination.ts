import { isDeepStrictEqual } from "node:util";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { randomHex } from "../../ids";
import { type Actor, actorName, authorize } from "../actor";
import { requireRevision } from "../stale-edit";
import { hostOf } from "./address";
import { type DestinationInput, destinationSchema, targetFrom } from "./input";
import { findDestination } from "./manage-destination";
import { refuseReserved } from "./resolve";
import { decryptTarget, encryptTarget } from "./target";

const MAX_DESTINATIONS = 100;

/** Adds a destination, which hears of requests from now on, or changes one, which then tries again at once. */
export async function saveDestination({ log }: Gate, actor: Actor, given: DestinationInput): Promise<{ id: string }> {
  authorize(actor, "notifications.manage");
  const input = parseInput(destinationSchema, given);
  const host = input.channel === "email" ? input.host : input.url && hostOf(input.url);
  if (host) await refuseReserved(host);
  if (input.channel === "email" && input.oauth) await refuseReserved(hostOf(input.oauth.tokenUrl));

  const { id = `dst_${randomHex(8)}`, name, channel, groups, quietSeconds } = input;
  return log.transact(async (transaction) => {
    const { db, keys, now } = transaction;
    const table = db.notificationDestination;
    const row = input.id === undefined ? undefined : await findDestination(db, id);
    if (row) requireRevision(input.revision, Number(row.logIndex), `The destination ${row.name}`);
    if (row && row.channel !== channel)
      throw new Problem("invalid_request", "A destination cannot change its channel.");
    if (!row && (await table.count()) >= MAX_DESTINATIONS) {
      throw new Problem("conflict", `There can be at most ${MAX_DESTINATIONS} destinations.`);
    }
    if (await table.findFirst({ where: { name, id: { not: id } } })) {
      throw new Problem("conflict", `There is already a destination named ${name}.`);
    }
    const stored = row && decryptTarget(keys, row);
    const target = targetFrom(input, stored, now);
    const about = { actor: actorName(actor), destination_id: id, name, channel, groups };
    const logIndex = transaction.append(
      row
        ? { type: "destination_changed", ...about, retargeted: !isDeepStrictEqual(stored, target) }
        : { type: "destination_added", ...about },
    );
    const data = {
      name,
      groups,
      quietSeconds,
      logIndex,
      dueAt: now,
      target: encryptTarget(keys, { id, groups }, target),
    };
    await table.upsert({ where: { id }, update: data, create: { ...data, id, channel, cursor: logIndex } });
    return { id };
  });
}
