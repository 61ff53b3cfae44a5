import { setTimeout as sleep } from "node:timers/promises";
import { APPROVAL_STATES, QUEUE_PAGE_SIZE } from "@/lib/contracts/approvals";
import type { LiveMessage } from "@/lib/contracts/live";
import type { Gate } from "../../gate";
import { isAllowed, type UserActor } from "../actor";
import { countPending } from "./list-queue";
import { type QueueRecord, readQueueRecords, redactQueueItem } from "./queue-items";

/** Returns a `LiveMessage` as JSON, with only what `actor` may see, or undefined if that is nothing. */
type Serializer = (actor: UserActor) => string | undefined;
/** Is called with undefined if changes could not be read and so have been missed. */
type Listener = (serialize: Serializer | undefined) => void;

const MAX_BACKLOG = 2000;
const MAX_REST_MS = 250;
const COUNT_EVERY_MS = 500;

/** Consoles that may see the same rows and previews share one string, and none causes a query. */
function createRowSerializer(records: readonly QueueRecord[], asOf: number): Serializer {
  const jsonByVisibility = new Map<string, string>();
  return (actor) => {
    const readsAll = isAllowed(actor, "approvals.read");
    const items = records
      .filter(({ item }) => readsAll || item.owner === actor.email)
      .map((record) => redactQueueItem(actor, record));
    if (items.length === 0) return undefined;
    const visibility = items.map(({ id, isRestricted }) => `${id}${isRestricted}`).join();
    return jsonByVisibility.getOrInsertComputed(visibility, () =>
      JSON.stringify({ approvals: { items, asOf } } satisfies LiveMessage),
    );
  };
}

/** Reads each change once, however many consoles are open, and nothing while none is. */
class QueueFeed {
  readonly listeners = new Set<Listener>();
  readonly #changed = new Set<string>();
  #isReading = false;
  #isCountDue = false;

  constructor(private readonly gate: Gate) {
    gate.events.subscribe((event) => {
      if (event.topic !== "approval" || this.listeners.size === 0) return;
      this.#changed.add(event.id);
      if (!this.#isReading) void this.#readUntilIdle();
      if (!this.#isCountDue) void this.#countSoon();
    });
  }

  async #send(read: () => Promise<Serializer>): Promise<void> {
    const serialize = await read().catch(() => undefined);
    for (const listener of this.listeners) listener(serialize);
  }

  /** A lone change goes out at once. Resting for twice as long as it worked leaves most of the time to decisions. */
  async #readUntilIdle(): Promise<void> {
    this.#isReading = true;
    while (this.#changed.size > 0) {
      const began = performance.now();
      await this.#send(() => this.#readChanges());
      await sleep(Math.min(MAX_REST_MS, 2 * (performance.now() - began)));
    }
    this.#isReading = false;
  }

  async #readChanges(): Promise<Serializer> {
    if (this.#changed.size > MAX_BACKLOG) {
      this.#changed.clear();
      return () => JSON.stringify({ overflow: true } satisfies LiveMessage);
    }
    const ids = [...this.#changed].slice(0, QUEUE_PAGE_SIZE);
    for (const id of ids) this.#changed.delete(id);
    const view = await this.gate.log.view();
    const rows = await view.db.approval.findMany({ where: { id: { in: ids } } });
    const isKnown = ({ state }: { state: string }): boolean => (APPROVAL_STATES as readonly string[]).includes(state);
    return createRowSerializer(await readQueueRecords(view, rows.filter(isKnown)), view.head.size);
  }

  async #countSoon(): Promise<void> {
    this.#isCountDue = true;
    await sleep(COUNT_EVERY_MS, undefined, { ref: false });
    this.#isCountDue = false;
    if (this.listeners.size === 0) return;
    await this.#send(async () => {
      const view = await this.gate.log.view();
      const pending = { count: await countPending(view), asOf: view.head.size };
      const json = JSON.stringify({ pending } satisfies LiveMessage);
      return (actor) => (isAllowed(actor, "approvals.read") ? json : undefined);
    });
  }
}

const feeds = new WeakMap<Gate, QueueFeed>();

/** Calls `listener` for each change, until the returned function is called. */
export function watchQueue(gate: Gate, listener: Listener): () => void {
  if (!feeds.has(gate)) feeds.set(gate, new QueueFeed(gate));
  const { listeners } = feeds.get(gate)!;
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
