import { EvidenceError } from "../error";

export type FaultCode =
  | "archive_unreadable"
  | "file_missing"
  | "file_unlisted"
  | "file_changed"
  | "manifest_invalid"
  | "checkpoint_invalid"
  | "entry_changed"
  | "entry_invalid"
  | "proof_invalid"
  | "root_mismatch"
  | "story_invalid"
  | "policy_mismatch"
  | "intention_mismatch"
  | "since_invalid"
  | "since_needs_full_bundle"
  | "log_rolled_back"
  | "log_rewritten";

/** Why a bundle does not verify, and where. Lines count from 1. */
export class BundleFault extends EvidenceError {
  constructor(
    readonly code: FaultCode,
    message: string,
    readonly file: string | null = null,
    readonly line: number | null = null,
  ) {
    super(message);
  }
}

/** Runs a check that knows nothing of files, and gives its failure a place. */
export function located<Result>(
  code: FaultCode,
  file: string | null,
  line: number | null,
  check: () => Result,
): Result {
  try {
    return check();
  } catch (error) {
    if (error instanceof BundleFault || !(error instanceof EvidenceError)) throw error;
    throw new BundleFault(code, error.message, file, line);
  }
}
