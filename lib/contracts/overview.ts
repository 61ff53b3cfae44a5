import type { Outcome } from "./outcome";

export const PERIODS = {
  "24h": { label: "24 hours", span: "hour", buckets: 24 },
  "7d": { label: "7 days", span: "day", buckets: 7 },
  "30d": { label: "30 days", span: "day", buckets: 30 },
  "90d": { label: "90 days", span: "day", buckets: 90 },
} as const;
export type Period = keyof typeof PERIODS;

export function periodNamed(name: unknown): Period {
  return typeof name === "string" && Object.hasOwn(PERIODS, name) ? (name as Period) : "7d";
}

/** Where each band of waiting time ends, in seconds. One more band holds the rest. */
export const WAIT_BANDS = [10, 30, 60, 120, 300, 900, 3600] as const;

/** A rule is pointed out once people have decided this many of its requests, and approved this share of them. */
export const ROUTINE = { decided: 20, share: 0.95 } as const;

/** `expired`: nobody decided in time. `unused`: it was approved, and the agent did not use it in time. */
export const ENDINGS = ["approved", "rejected", "expired", "unused"] as const;
export type Ending = (typeof ENDINGS)[number];

export type Bucket = { start: string } & Record<Outcome | Ending, number>;

export interface Ranked {
  name: string;
  count: number;
}

export interface RoutineRule {
  ruleId: string;
  approved: number;
  rejected: number;
}

export interface UnreportedAction {
  approvalId: string;
  logIndex: number;
  agent: string;
  capability: string;
  consumedAt: string;
}

export interface Overview {
  /** Oldest first, in UTC. The last is the hour or day under way. */
  buckets: Bucket[];
  /** How many requests were decided in each of `WAIT_BANDS`, and later. */
  waits: number[];
  agents: Ranked[];
  rules: Ranked[];
  expiringRules: Ranked[];
  routineRules: RoutineRule[];
  unreported: { count: number; latest: UnreportedAction[] };
  /** Entries that the figures do not take in yet. */
  uncounted: number;
}
