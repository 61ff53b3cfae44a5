import { Problem } from "@/lib/contracts/problem";
import type { Db } from "../../db/database";
import type { Events } from "../../events";
import type { driveRun } from "./drive";
import { Places } from "./places";
import { LEASE_MS, type Run } from "./row";

const MAX_RUNS = 32;
const MAX_RUNS_PER_AGENT = 16;
const MAX_LARGE_RUNS = 4;
/** How long a tool that has been called may still answer once the server is stopping. The default drain is longer. */
const GRACE_MS = 4000;

/** A place on this instance for one attempt to move a run. */
export interface Slot {
  readonly run: Run;
  /** On the monotonic clock: until when no other instance will take the run for dead. 0 until the run is ours. */
  leasedUntil: number;
  /** No further step starts. Each slot has its own, as a signal keeps a trace of every one that was derived from it. */
  readonly stopping: AbortController;
  /** A call under way is given up. */
  readonly cutOff: AbortController;
}

/** The runs that this instance is driving. */
export class Runner {
  readonly #slots = new Map<Slot, Promise<unknown>>();
  #isStopping = false;
  /** A run waits for one of these before it grows past `LARGE_RUN_SIZE`. */
  readonly large = new Places(MAX_LARGE_RUNS);
  /** For agents that have a run read back from the log, whose size is not known beforehand. */
  readonly readings = new Places(2);

  constructor(events: Events) {
    events.subscribe(({ topic }) => topic === "shutdown" && void this.stop());
  }

  /** Loaded through here, so that the console's bundle needs no model client and commands start without one. */
  readonly drive: typeof driveRun = async (...given) => (await import("./drive")).driveRun(...given);

  has(id: string): boolean {
    return [...this.#slots.keys()].some(({ run }) => run.id === id);
  }

  /** Holds a slot until `work` settles. Racing resumes of one run count once. */
  async occupy<Result>(run: Run, work: (slot: Slot) => Promise<Result>): Promise<Result> {
    if (this.#isStopping) throw new Problem("unavailable", "The server is stopping. Try again shortly.");
    const others = new Map([...this.#slots.keys()].map((slot) => [slot.run.id, slot.run.agent]));
    others.delete(run.id);
    if (others.size >= MAX_RUNS || [...others.values()].filter((by) => by === run.agent).length >= MAX_RUNS_PER_AGENT) {
      const limits = `${MAX_RUNS} runs at once, and ${MAX_RUNS_PER_AGENT} of one agent`;
      throw new Problem("overloaded", `An instance drives at most ${limits}. Try again shortly.`);
    }
    const slot = { run, leasedUntil: 0, stopping: new AbortController(), cutOff: new AbortController() };
    const working = work(slot).finally(() => this.#slots.delete(slot));
    this.#slots.set(slot, working);
    return working;
  }

  async renewLeases(db: Db): Promise<void> {
    const held = [...this.#slots.keys()].filter(({ leasedUntil }) => leasedUntil > 0);
    if (held.length === 0) return;
    const until = performance.now() + LEASE_MS;
    const renewed = await db.$queryRaw<{ id: string }[]>`
      UPDATE runs SET leased_until = clock_timestamp() + ${LEASE_MS}::int * interval '1 millisecond'
      WHERE id = ANY (${held.map(({ run }) => run.id)}::text[]) AND status = 'running' RETURNING id`;
    for (const slot of held) slot.leasedUntil = renewed.some(({ id }) => id === slot.run.id) ? until : 1;
  }

  /** Resolves once every run here has been suspended or has ended. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    const abort = (which: "stopping" | "cutOff"): void =>
      this.#slots.forEach((_, slot) => slot[which].abort(new Error("The server is stopping.")));
    abort("stopping");
    const timer = setTimeout(abort, GRACE_MS, "cutOff");
    await Promise.allSettled(this.#slots.values());
    clearTimeout(timer);
  }
}
