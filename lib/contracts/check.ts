export const FAULT_CODES = [
  "head_invalid",
  "entry_missing",
  "entry_changed",
  "entry_invalid",
  "tree_node_changed",
  "story_invalid",
  "batch_changed",
  "search_row_mismatch",
  "attachment_changed",
  "attachment_missing",
  "attachment_not_erased",
  "approval_row_mismatch",
  "consumption_row_mismatch",
  "policy_row_mismatch",
  "account_row_mismatch",
  "checkpoint_mismatch",
] as const;

export interface CheckFault {
  code: (typeof FAULT_CODES)[number];
  /** The entry at fault, or the first that may be. Null if the fault lies with no entry. */
  index: number | null;
  message: string;
}

export interface CheckResult {
  ok: boolean;
  /** How many entries the log had when the check began. */
  size: number;
  at: string;
  /** The earliest few, first bad entry first. */
  faults: CheckFault[];
  faultCount: number;
}

export interface CheckProgress {
  type: "progress";
  done: number;
  total: number;
}

/** A whole-log check reports progress any number of times, then its result. */
export type CheckEvent = CheckProgress | ({ type: "result" } & CheckResult);

export interface LoggedCheck extends CheckResult {
  /** The entry that records the check. */
  index: number;
  actor: string;
}
