import type { JsonObject } from "@/lib/json/value";
import type { Db } from "../db/database";
import type { GateEvent } from "../events";
import type { Keys } from "../keys";
import type { Configuration } from "./configuration";
import { type Draft, draftEntry, type NewEntry } from "./draft";
import type { Head } from "./head";
import type { LogView } from "./view";

/**
 * A database transaction that holds the log's lock. What it appends commits together with what it changes.
 * Use its own `db` only: the embedded database has one connection, so any other query would wait for ever.
 */
export class LogTransaction implements LogView {
  readonly drafts: Draft[] = [];
  readonly events: GateEvent[] = [];
  /** Called on this instance once the transaction has committed, before its events are published. */
  readonly afterCommit: (() => void)[] = [];

  constructor(
    readonly db: Db,
    /** A rotation replaces them: the batch is then signed and encrypted with the new ones. */
    public keys: Keys,
    readonly head: Head,
    readonly now: string,
    /** The configuration in force when the transaction began. */
    readonly configuration: () => Promise<Configuration>,
  ) {}

  /** Returns the entry's index. `freeText` is encrypted beside it. */
  append(entry: NewEntry, freeText?: JsonObject): number {
    return this.appendDraft(draftEntry(entry, this.now, freeText));
  }

  appendDraft(draft: Draft): number {
    return this.head.size + this.drafts.push(draft) - 1;
  }

  /** Published on every instance once the transaction has committed. */
  announce(event: GateEvent): void {
    this.events.push(event);
  }
}
