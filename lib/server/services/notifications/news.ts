import { setTimeout as sleep } from "node:timers/promises";
import type { News } from "@/lib/contracts/notifications";
import type { Gate } from "../../gate";
import { authorize, type UserActor } from "../actor";
import { composeMessage } from "./outbox";
import { watchApprovals } from "./wait";
import { wordingOf } from "./wording";

/** Below the idle time-outs of common proxies. */
const WAIT_MS = 25_000;
/** Bounds what a waiting browser costs while other groups are busy. */
const REST_MS = 1000;

/** Waits for requests that call on this reviewer from log position `cursor` on. With none, says where the log ends. */
export async function awaitNews(
  { log, events, publicUrl }: Gate,
  actor: UserActor,
  cursor: number | undefined,
  signal: AbortSignal,
): Promise<News> {
  authorize(actor, "approvals.vote");
  const watch = watchApprovals(events, signal);
  const end = Date.now() + WAIT_MS;
  try {
    for (let from = cursor; ;) {
      const { db, head, now } = await log.view();
      if (from === undefined) return { cursor: head.size };
      const message = await composeMessage(db, publicUrl, { groups: actor.groups, from, to: head.size }, now);
      if (message) return { cursor: head.size, wording: wordingOf(message) };
      from = head.size;
      const rested = sleep(REST_MS);
      await watch.next(end - Date.now());
      if (watch.isOver() || Date.now() >= end) return { cursor: from };
      await rested;
    }
  } finally {
    watch.end();
  }
}
