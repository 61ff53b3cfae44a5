import type { Outcome } from "./outcome";

export const MAX_UNKNOWN_LISTED = 200;

export interface Hits {
  count: number;
  lastAt: string;
  lastIndex: number;
}

/** `ruleId` is null for the requests that were blocked without a rule. */
export type RuleHits = Hits & { ruleId: string | null };
export type UnknownCapability = Hits & { capability: string };

export interface DecisionCount {
  /** The start of the hour or day, in UTC. */
  bucket: string;
  outcome: Outcome;
  /** The rule or the agent, if the counts were split by one. */
  key: string | null;
  count: number;
}
