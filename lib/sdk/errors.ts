import type { ApprovalBody } from "@/lib/contracts/approvals";
import type { DecisionBody } from "@/lib/contracts/decisions";

/** Every error of the SDK. Whenever one is thrown, the action has not run. */
export class CountersignError extends Error {
  override readonly name: string = "CountersignError";

  constructor(
    /** Stable: the API's problem code, or one of the SDK's own. */
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The rules or a person said no. The message is written for a model to act on. */
export class DeniedError extends CountersignError {
  override readonly name: string = "DeniedError";
}

export class BlockedError extends DeniedError {
  override readonly name = "BlockedError";

  constructor(readonly decision: DecisionBody) {
    super("blocked", `Blocked by policy (${decision.record.reason_codes.join(", ")}): ${decision.reason}`);
  }
}

const ENDINGS = {
  rejected: ["approval_rejected", "A reviewer rejected this action."],
  expired: ["approval_expired", "The approval for this action expired."],
  cancelled: ["approval_cancelled", "The request for approval was withdrawn."],
  consumed: ["already_consumed", "This approval has already been used."],
} as const;

/** The approval ended without letting this call run. */
export class NotApprovedError extends DeniedError {
  override readonly name = "NotApprovedError";

  constructor(
    readonly state: keyof typeof ENDINGS,
    readonly approval: ApprovalBody,
  ) {
    const [code, ending] = ENDINGS[state];
    const { reason, suggestion } = approval.reviews.find(({ verdict }) => verdict === "reject") ?? {};
    const advice = suggestion ? `\nThey suggest, for a new request: ${suggestion}` : "";
    super(code, reason ? `${ending} Their reason: ${reason}${advice}` : ending);
  }
}

/** The gate refused the request itself, as for a revoked key or a body that is too large. */
export class ApiError extends CountersignError {
  override readonly name = "ApiError";

  constructor(
    readonly status: number,
    code: string,
    message: string,
  ) {
    super(code, message);
  }
}

/** The gate gave no answer that can be relied on. */
export class UnavailableError extends CountersignError {
  override readonly name: string = "UnavailableError";

  constructor(
    override readonly code:
      "unreachable" | "timeout" | "unavailable" | "rate_limited" | "invalid_answer" | "consume_unconfirmed",
    message: string,
    options?: ErrorOptions,
  ) {
    super(code, message, options);
  }
}

/** The agent is over its rate limit, and the retries did not outlast that. Nothing was decided. */
export class RateLimitedError extends UnavailableError {
  override readonly name = "RateLimitedError";

  constructor(
    cause: ApiError,
    readonly retryAfterMs: number,
  ) {
    super("rate_limited", cause.message, { cause });
  }
}

/** The arguments hold something that JSON would drop or change, so a reviewer could not be shown what would run. */
export class ArgumentsError extends CountersignError {
  override readonly name = "ArgumentsError";

  constructor(message: string) {
    super("invalid_arguments", message);
  }
}

/** A tool's own server was asked for something that did not pass the gate. */
export class GrantError extends CountersignError {
  override readonly name = "GrantError";

  constructor(
    override readonly code: "grant_missing" | "grant_invalid" | "grant_expired" | "grant_mismatch" | "grant_replayed",
    message: string,
  ) {
    super(code, message);
  }
}
