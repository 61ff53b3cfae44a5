import type pg from "pg";
import { isProblem, Problem } from "@/lib/contracts/problem";
import { checkConsistency } from "@/lib/evidence/proof";
import { sameHash } from "@/lib/evidence/tree";
import type { Database, Db } from "../db/database";
import type { Events } from "../events";
import type { Keys } from "../keys";
import { type Configuration, digestConfiguration, loadConfiguration, readSealedRows } from "./configuration";
import type { Draft } from "./draft";
import { type Epoch, type Head, readHead } from "./head";
import { readConsistencyProof } from "./proofs";
import { LogTransaction } from "./transaction";
import { type AppendResult, buildBatch, commitBatch, writeBatchIn } from "./write-batch";

export type Work<Result> = (transaction: LogTransaction) => Promise<Result>;
/** `ms` runs from the first work on a commit to the database's acknowledgement. */
export type CommitListener = (drafts: readonly Draft[], ms: number) => void;

/** The two ways of moving the head, and what this instance remembers between them. They never overlap. */
export class LogStore {
  /** The last head that this instance wrote or checked. */
  head: Head | undefined;
  configuration: Configuration | undefined;
  /** Why the log is refusing work, while the reason is that the database was tampered with. */
  fault: Problem | undefined;
  onCommit: CommitListener | undefined;

  constructor(
    private readonly database: Database,
    /** Those in force at `head`. A batch on any other head fails its compare-and-set, so no retired key signs. */
    private keys: Keys,
    private readonly events: Events,
  ) {}

  /** Writes on top of `base` if that is the head by then. `head` is what the batch leaves, if it is written. */
  compareAndSet(
    connection: pg.PoolClient,
    base: Head,
    drafts: readonly Draft[],
  ): { head: Head; result: Promise<AppendResult> } {
    const started = performance.now();
    const batch = buildBatch(this.keys, base, drafts);
    const { head } = batch;
    const result = commitBatch(connection, batch).then((result) => {
      if (result.written) this.head = head;
      if (result.written) this.onCommit?.(drafts, performance.now() - started);
      return result;
    });
    return { head, result };
  }

  /** Runs `work` with the head locked and writes what it appends. */
  async locked<Result>(work: Work<Result>, reconfigures = false): Promise<Result> {
    const started = performance.now();
    try {
      const { result, head, transaction } = await this.database.prisma.$transaction(async (db) => {
        const transaction = await this.#begin(db, reconfigures);
        const result = await work(transaction);
        const head = await this.#finish(transaction, reconfigures);
        return { result, head, transaction };
      });
      this.head = head;
      this.keys = transaction.keys;
      if (head.epoch === this.configuration?.epoch) this.fault = undefined;
      if (transaction.drafts.length > 0) this.onCommit?.(transaction.drafts, performance.now() - started);
      for (const call of transaction.afterCommit) call();
      for (const event of transaction.events) this.events.publish(event);
      return result;
    } catch (error) {
      this.noteFault(error);
      throw error;
    }
  }

  noteFault(error: unknown): void {
    if (!isProblem(error) || error.code !== "log_compromised") return;
    const isNews = !this.fault;
    this.fault = error;
    if (isNews) this.events.publish({ topic: "alarm" });
  }

  async #begin(db: Db, reconfigures: boolean): Promise<LogTransaction> {
    const { head, keys, now } = await readHead(db, this.keys, { lock: true });
    await this.#requireSuccessor(db, head);
    this.head = head;
    this.keys = keys;
    if (reconfigures) {
      // The new seal must not bless an edit made behind the log's back, before this change or during it.
      await db.$executeRaw`LOCK TABLE policy_versions, catalog_namespaces, agents, agent_keys, rate_limits, freezes, loop_settings IN SHARE ROW EXCLUSIVE MODE`;
      await readSealedRows(db, head);
    }
    return new LogTransaction(db, keys, head, now, async () => {
      if (this.configuration?.epoch === head.epoch) return this.configuration;
      return (this.configuration = await loadConfiguration(db, head, this.configuration));
    });
  }

  /** A sealed head may still be an old one put back. Signing on top of it would fork the log. */
  async #requireSuccessor(db: Db, head: Head): Promise<void> {
    const known = this.head;
    if (!known || known.size === 0 || sameHash(known.seal, head.seal)) return;
    if (
      head.size > known.size &&
      checkConsistency(known, head, await readConsistencyProof(db, known.size, head.size))
    ) {
      return;
    }
    throw new Problem(
      "log_compromised",
      `The log was rolled back or rewritten: it no longer begins with the ${known.size} entries that this server saw.`,
    );
  }

  async #finish(transaction: LogTransaction, reconfigures: boolean): Promise<Head> {
    const { db, head, drafts, events } = transaction;
    let epoch: Epoch = head;
    if (reconfigures && drafts.length > 0) {
      epoch = { epoch: head.size + drafts.length, configDigest: await digestConfiguration(db) };
      transaction.announce({ topic: "configuration" });
    }
    if (drafts.some(({ entry }) => entry.type === "user_changed" || entry.type === "session_ended")) {
      transaction.announce({ topic: "access" });
    }
    const messages = events.map((event) => JSON.stringify(event));
    if (messages.length > 0) await this.database.notify(db, messages);
    if (drafts.length === 0) return head;
    const batch = buildBatch(transaction.keys, head, drafts, epoch);
    const { written } = await writeBatchIn(db, batch);
    if (!written) throw new RangeError("A transaction appended a claim that was already taken.");
    return batch.head;
  }
}
