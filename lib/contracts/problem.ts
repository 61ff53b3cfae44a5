import type { z } from "zod";

/** Every way in which the product refuses, with its HTTP status. The codes are stable. */
const STATUS_BY_CODE = {
  malformed_json: 400,
  invalid_request: 400,
  invalid_policy: 400,
  invalid_catalog: 400,
  unauthorized: 401,
  forbidden: 403,
  requester_cannot_approve: 403,
  not_in_group: 403,
  password_not_own: 403,
  step_up_required: 403,
  passkey_refused: 403,
  fresh_sign_in_required: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  already_exists: 409,
  loop_not_set_up: 409,
  held_by_run: 409,
  too_many_offers: 409,
  already_voted: 409,
  intention_mismatch: 409,
  approval_pending: 409,
  approval_approved: 409,
  approval_rejected: 409,
  approval_expired: 409,
  approval_cancelled: 409,
  already_consumed: 409,
  policy_changed: 409,
  change_stale: 409,
  change_mismatch: 409,
  not_authorized_to_run: 409,
  outcome_already_reported: 409,
  integrity_failure: 409,
  intention_erased: 410,
  too_large: 413,
  idempotency_key_reused: 422,
  policy_refused: 422,
  throttled: 429,
  rate_limited: 429,
  internal_error: 500,
  invalid_setup: 500,
  overloaded: 503,
  unavailable: 503,
  log_compromised: 503,
} as const;

export type ProblemCode = keyof typeof STATUS_BY_CODE;

/** The one error type that callers are meant to see. `details` lists the faults when there are several. */
export class Problem extends Error {
  override readonly name = "Problem";
  readonly status: number;
  readonly retryAfterSeconds: number | undefined;

  constructor(
    readonly code: ProblemCode,
    message: string,
    readonly details: readonly string[] = [],
    options?: ErrorOptions & { retryAfterSeconds?: number },
  ) {
    super(message, options);
    this.status = STATUS_BY_CODE[code];
    this.retryAfterSeconds = options?.retryAfterSeconds;
  }
}

/** Next bundles its own copy of this module, so `instanceof` would miss problems thrown by the server's copy. */
export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && error.name === "Problem";
}

/** Whether the log's own checks refused what they read. */
export function isTampering(error: unknown): error is Problem {
  return isProblem(error) && (error.code === "integrity_failure" || error.code === "log_compromised");
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 10)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message).slice(0, 300));
  throw new Problem("invalid_request", faults.join("; ").toWellFormed());
}
