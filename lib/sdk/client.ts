import type { ApprovalBody } from "@/lib/contracts/approvals";
import type { DecisionBody } from "@/lib/contracts/decisions";
import { parseExactJson } from "@/lib/json/large-integers";
import type { JsonObject } from "@/lib/json/value";
import { asDecision } from "./answers";
import { type Action, awaitApproval, consume, requestBody, withdraw } from "./approvals";
import { Connection } from "./connection";
import { BlockedError, CountersignError, DeniedError, NotApprovedError } from "./errors";
import { freezeArguments } from "./freeze";
import { guardWith } from "./guard";
import type { CallOptions, ClientOptions, Guarded, Handle, Permit, ResumeOptions, Step, Tool } from "./types";
import { unlessAborted } from "./waiting";

/** How long a failing call waits for its withdrawal, which then goes on without it. */
const WITHDRAWAL_GRACE_MS = 1000;
/** Past this many undelivered reports, callers wait for their own, so that memory stays bounded. */
const MAX_IN_BACKGROUND = 64;

/** One agent's connection to the gate. */
export class Countersign {
  readonly connection: Connection;
  readonly #options: ClientOptions;
  readonly #background = new Set<Promise<void>>();

  constructor(options: ClientOptions = {}) {
    this.connection = new Connection(options);
    this.#options = options;
  }

  /** Wraps a tool so that it runs only when the gate lets it, on the arguments that the gate saw. */
  guard<Args extends object, Result>(
    capability: string,
    tool: Tool<Args, Result>,
    defaults?: CallOptions,
  ): Guarded<Args, Result> {
    return guardWith(() => this, capability, tool, defaults);
  }

  /** For an action that something else runs: resolves once it may run, and throws otherwise. */
  async authorize(capability: string, args: object, options: CallOptions = {}): Promise<Permit> {
    let step = await this.start(capability, args, options);
    while (step.status === "pending") {
      const { handle } = step;
      step = await this.resume(handle, { waitMs: Infinity, signal: options.signal }).catch(async (error: unknown) => {
        // Without the handle, only a call with the same key could use the approval.
        const isOrphan = options.idempotencyKey === undefined && !(error instanceof NotApprovedError);
        if (isOrphan && !options.signal?.aborted) await this.#abandon(handle.approvalId);
        throw error;
      });
    }
    return step.result;
  }

  /** Asks, and gives a handle instead of waiting for a person. */
  async start(capability: string, args: object, options: CallOptions = {}): Promise<Step<Permit>> {
    const { signal, onWarn = this.#options.onWarn ?? printWarning, onPending = this.#options.onPending } = options;
    const action = { capability, argsJson: freezeArguments(args) };
    signal?.throwIfAborted();
    // An abort lets the request finish: only its answer names the approval to withdraw.
    const deciding = this.#decide(action, options);
    try {
      const body = await unlessAborted(deciding, signal);
      options.onDecision?.(body);
      const { decision, reason, record, approval, grant } = body;
      if (approval) {
        if (approval.state === "pending") onPending?.(approval);
        return { status: "pending", handle: handleOf(action, approval) };
      }
      if (decision !== "allow" && decision !== "warn") throw new BlockedError(body);
      const warning = decision === "warn" ? reason : undefined;
      if (decision === "warn") onWarn({ capability, reason });
      return {
        status: "done",
        result: { decision, decisionId: record.decision_id, ...copyOf(action), warning, grant },
      };
    } catch (error) {
      const mayAskAgain = options.idempotencyKey !== undefined && !signal?.aborted;
      if (!(error instanceof DeniedError) && !mayAskAgain) {
        await this.#abandon(
          deciding.then(
            ({ approval }) => approval?.id,
            () => undefined,
          ),
        );
      }
      throw error;
    }
  }

  /** Consumes the handle's approval if it has been given. The gate checks the handle's arguments against the reviewed ones. */
  async resume(handle: Handle, { waitMs = 0, signal }: ResumeOptions = {}): Promise<Step<Permit>> {
    const { approvalId: id, capability, args, expiresAt } = handle;
    const action = { capability, argsJson: freezeArguments(args) };
    try {
      const approval = await awaitApproval(this.connection, { id, expires_at: expiresAt }, waitMs, signal);
      signal?.throwIfAborted();
      if (approval.state === "pending") return { status: "pending", handle: handleOf(action, approval) };
      if (approval.state !== "approved") throw new NotApprovedError(approval.state, approval);
      const grant = await consume(this.connection, id, action);
      const permit: Permit = { decision: "approved", decisionId: approval.decision_id, ...copyOf(action), grant };
      if (signal?.aborted) await this.report(permit, "failed");
      signal?.throwIfAborted();
      return { status: "done", result: permit };
    } catch (error) {
      if (signal?.aborted) await this.#abandon(id);
      throw error;
    }
  }

  /** Withdraws a request that is no longer wanted. */
  cancel({ approvalId }: Handle): Promise<void> {
    return withdraw(this.connection, approvalId);
  }

  /** Logs how a permitted action ended. Delivery goes on after this resolves, and keeps the process alive. */
  async report({ decisionId }: Pick<Permit, "decisionId">, status: "succeeded" | "failed"): Promise<void> {
    const path = `/decisions/${encodeURIComponent(decisionId)}/outcome`;
    const sending = this.connection.send({ method: "POST", path, body: JSON.stringify({ status }) });
    const delivery = this.#inBackground(`The outcome of ${decisionId} was not logged.`, sending);
    if (this.#background.size > MAX_IN_BACKGROUND) await delivery;
  }

  /** Waits for reports and withdrawals under way. Needed only before `process.exit` or a serverless freeze. */
  async flush(): Promise<void> {
    while (this.#background.size > 0) await Promise.all(this.#background);
  }

  async #decide(action: Action, options: CallOptions): Promise<DecisionBody> {
    const { rationale, onBehalfOf, context, correlation, grant } = options;
    const body = requestBody(action, {
      rationale,
      on_behalf_of: onBehalfOf,
      context,
      correlation,
      grant,
      definition_digest: options.definitionDigest,
    });
    const headers = headersOf(options);
    return asDecision(await this.connection.send({ method: "POST", path: "/decisions", body, headers }));
  }

  async #abandon(approvalId: string | Promise<string | undefined>): Promise<void> {
    const withdrawal = Promise.resolve(approvalId).then((id) => (id ? withdraw(this.connection, id) : undefined));
    const delivery = this.#inBackground("An approval was not withdrawn, and will expire.", withdrawal);
    await unlessAborted(delivery, AbortSignal.timeout(WITHDRAWAL_GRACE_MS)).catch(() => {});
  }

  #inBackground(failure: string, work: Promise<unknown>): Promise<void> {
    const { onUndelivered = (error) => process.emitWarning(error.message, "Countersign") } = this.#options;
    const delivery: Promise<void> = work
      .then(
        () => {},
        (cause: Error) => onUndelivered(new Error(`${failure} ${cause.message}`, { cause })),
      )
      .finally(() => this.#background.delete(delivery));
    this.#background.add(delivery);
    return delivery;
  }
}

function headersOf({ idempotencyKey = crypto.randomUUID(), traceparent = "" }: CallOptions): Record<string, string> {
  if (!/^[ -~]+$/.test(idempotencyKey)) {
    throw new CountersignError("invalid_settings", "The idempotencyKey must be printable ASCII, and not empty.");
  }
  // It often comes from someone else's request. A broken one starts a new trace, and must not stop the call.
  return { "idempotency-key": idempotencyKey, ...(/^[\w-]{55,256}$/.test(traceparent) && { traceparent }) };
}

function copyOf({ capability, argsJson }: Action): Pick<Permit, "capability" | "args"> {
  return { capability, args: parseExactJson(argsJson) as JsonObject };
}

function handleOf(action: Action, { id, url, expires_at }: ApprovalBody): Handle {
  return { approvalId: id, ...copyOf(action), url, expiresAt: expires_at };
}

function printWarning({ capability, reason }: { capability: string; reason: string }): void {
  process.emitWarning(`${capability}: ${reason}`, "Countersign");
}
