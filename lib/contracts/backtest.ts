import type { BacktestGroup, BacktestReport } from "@/lib/policy/backtest";

export const BACKTEST_PATH = "/policy/changes/backtest";

export interface BacktestExample {
  logIndex: number;
  at: string;
  agent: string;
  capability: string;
  /** The start of the arguments' canonical JSON, for those who may read intentions. */
  args?: string;
}

export type ChangedGroup = Omit<BacktestGroup, "examples"> & { ruleId: string | null; examples: BacktestExample[] };

export type BacktestResult = Omit<BacktestReport, "groups"> & {
  /** Not replayed: the intention was erased, or the rules did not decide, as during a freeze. */
  skipped: { erased: number; overruled: number };
  transitions: Pick<BacktestGroup, "direction" | "from" | "to" | "count">[];
  /** The looser groups first, then by size. Past a limit they are only counted, in `groupCount`. */
  groups: ChangedGroup[];
  groupCount: number;
};

/** Progress through the period's entries. The last event has the report. */
export interface BacktestEvent {
  done: number;
  total: number;
  report?: BacktestResult;
}
