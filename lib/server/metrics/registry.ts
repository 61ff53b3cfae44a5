import { setTimeout as sleep } from "node:timers/promises";
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { version } from "@/package.json";
import { coalesce } from "../coalesce";
import type { Gate } from "../gate";
import { readShared, SHARED_FIGURES, type SharedFigures } from "./shared";
import { Counts, jobFailures, refusals } from "./counts";

/** A scrape must still tell of the process while the database hangs. */
const DATABASE_TIMEOUT_MS = 2000;
const COMMIT_SECONDS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];
const BATCH_ENTRIES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

function counterOf(registry: Registry, name: string, help: string, label: string, counts: Counts<string>): void {
  new Counter({
    name: `countersign_${name}_total`,
    help,
    labelNames: [label],
    registers: [registry],
    collect() {
      this.reset();
      for (const [value, count] of counts) this.labels(value).inc(count);
    },
  });
}

function gauge(registry: Registry, name: string, help: string, labelNames: string[] = []): Gauge {
  return new Gauge({ name: `countersign_${name}`, help, labelNames, registers: [registry] });
}

function watchCommits(registry: Registry, { log }: Gate): void {
  const histogram = (name: string, help: string, buckets: number[]): Histogram =>
    new Histogram({ name: `countersign_${name}`, help, buckets, registers: [registry] });
  const seconds = histogram("log_commit_seconds", "Time to build and commit a batch of entries.", COMMIT_SECONDS);
  const entries = histogram("log_batch_entries", "Entries in a commit.", BATCH_ENTRIES);
  const decisions = new Counts(["allow", "warn", "require_approval", "block"].map((outcome) => [outcome, 0]));
  counterOf(registry, "decisions", "Decisions that this instance logged.", "decision", decisions);
  log.onCommit = (drafts, ms) => {
    seconds.observe(ms / 1000);
    entries.observe(drafts.length);
    for (const { entry } of drafts) if (entry.type === "decision") decisions.add(entry.record.decision);
  };
}

/** Left out while they cannot be read: an old figure, or 0, would pass for the truth. */
function sharedText(figures: SharedFigures | undefined): Promise<string> {
  const registry = new Registry();
  gauge(registry, "database_up", "1 if this scrape could read the log's signed head.").set(figures ? 1 : 0);
  for (const [name, value] of Object.entries(figures ?? {})) {
    gauge(registry, name, SHARED_FIGURES[name as keyof SharedFigures]).set(value);
  }
  return registry.metrics();
}

/** Starts counting. Returns a function that gives Prometheus's text format. No label holds anything a user chose. */
export function startMetrics(gate: Gate): () => Promise<string> {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  // Gauges named like counters, which Prometheus's own checker refuses. Each has a twin without the suffix.
  for (const kind of ["handles", "requests", "resources"]) registry.removeSingleMetric(`nodejs_active_${kind}_total`);
  watchCommits(registry, gate);
  counterOf(registry, "refusals", "Problem documents that the HTTP API sent.", "code", refusals);
  counterOf(registry, "job_failures", "Failed runs of background jobs.", "job_name", jobFailures);
  gauge(registry, "build_info", "Always 1.", ["version"]).labels(version).set(1);
  const waiting = gauge(registry, "log_waiting", "Writes that wait for their turn at the log.", ["kind"]);
  const compromised = gauge(registry, "log_compromised", "1 while the log refuses work because it was tampered with.");
  const read = coalesce(() => readShared(gate).catch(() => undefined));

  return async () => {
    // Taken first: the read below waits behind these very writes on the embedded database.
    for (const [kind, count] of Object.entries(gate.log.waiting)) waiting.labels(kind).set(count);
    const figures = await Promise.race([read(), sleep(DATABASE_TIMEOUT_MS, undefined, { ref: false })]);
    compromised.set(gate.log.fault ? 1 : 0);
    return `${await sharedText(figures)}\n${await registry.metrics()}`;
  };
}
