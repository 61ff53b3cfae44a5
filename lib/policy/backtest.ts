import type { Outcome } from "@/lib/contracts/outcome";
import type { Catalog } from "./catalog";
import type { CompiledPolicy } from "./compile";
import { judge } from "./judge";
import type { Subject } from "./policy";
import { directionBetween, type Direction, type Terms } from "./strictness";

export interface BacktestGroup {
  direction: Direction;
  from: Outcome;
  /** The same as `from` if only what the approval demands has changed. */
  to: Outcome;
  /** The rule that would decide now. */
  ruleIndex: number | null;
  count: number;
  /** The first few. */
  examples: { logIndex: number | null; agent: string; capability: string }[];
}

export type BacktestReport = Record<"total" | "unchanged" | Direction, number> & { groups: BacktestGroup[] };

const EXAMPLES_PER_GROUP = 5;

/** Replays logged decisions one at a time. Its memory depends on the number of rules, not of decisions. */
export class Backtest {
  readonly #counts = { total: 0, unchanged: 0, looser: 0, tighter: 0 };
  readonly #groups = new Map<string, BacktestGroup>();

  constructor(
    private readonly catalog: Catalog | null,
    private readonly policy: CompiledPolicy,
  ) {}

  add(subject: Subject, logged: Terms, logIndex: number | null = null): void {
    const { decision: to, rule, ruleIndex } = judge(this.catalog, this.policy, subject);
    this.#counts.total++;
    const direction = directionBetween(logged, { decision: to, requirement: rule?.approval });
    if (!direction) return void this.#counts.unchanged++;
    const from = logged.decision;
    this.#counts[direction]++;
    const key = `${direction} ${from} ${to} ${ruleIndex}`;
    const group = this.#groups.get(key) ?? { direction, from, to, ruleIndex, count: 0, examples: [] };
    this.#groups.set(key, group);
    if (++group.count <= EXAMPLES_PER_GROUP)
      group.examples.push({ logIndex, agent: subject.agent, capability: subject.capability });
  }

  /** So far; the looser groups first, then by size. */
  report(): BacktestReport {
    const groups = [...this.#groups.values()].map((group) => ({ ...group, examples: [...group.examples] }));
    return {
      ...this.#counts,
      groups: groups.sort((a, b) => a.direction.localeCompare(b.direction) || b.count - a.count),
    };
  }
}
