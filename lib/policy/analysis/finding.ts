import type { Subject } from "../policy";

export type FindingCode =
  | "shadowed_rule"
  | "redundant_rule"
  | "contradictory_tests"
  | "skippable_rule"
  | "dead_glob"
  | "unknown_argument"
  | "unknown_agent"
  | "invisible_character"
  | "broad_allow";

export interface Finding {
  code: FindingCode;
  /** An error stops a publish. */
  severity: "error" | "warning" | "info";
  /** A restriction that does not hold: publishing it needs an explicit acceptance. */
  needsAcceptance: boolean;
  ruleIndex: number;
  message: string;
  /** The rules that cause it. */
  related?: number[];
  /** For `broad_allow`: all that the glob opens. */
  capabilities?: string[];
  /** For `skippable_rule`: a request that gets past, confirmed by the evaluator. */
  example?: Subject;
}
