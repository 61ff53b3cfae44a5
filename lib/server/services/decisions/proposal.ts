import type { ApprovalBody } from "@/lib/contracts/approvals";
import { type DecisionRequest, decisionRequestSchema, type Intention } from "@/lib/contracts/decisions";
import { parseInput } from "@/lib/contracts/problem";
import type { Correlation, DecisionRecord } from "@/lib/evidence/record";
import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import { newId, randomHex } from "../../ids";
import type { Claim } from "../../log/draft";
import type { LogTransaction } from "../../log/transaction";
import type { AgentActor } from "../actor";
import { claimOfKey } from "../idempotency";

export interface DecideOptions {
  idempotencyKey?: string | undefined;
  /** A W3C trace context header. An invalid one is ignored, as that standard asks. */
  traceparent?: string | undefined;
  /** The server picked the agent's key for a run started in the console, so the key's issuer did not send the request. */
  isConsoleRun?: boolean;
  /** Runs in the transaction that opens an approval, for what must commit with it. */
  onApproval?: (transaction: LogTransaction, approval: ApprovalBody, reason: string) => Promise<void>;
  /** Called as an `allow` or `warn` is queued. What it queues under `epoch` shares the commit, or is stale with it. */
  onPermit?: (record: DecisionRecord, reason: string, epoch: number) => void;
}

/** A valid request with its ids and its hash: everything about a decision that does not depend on the rules. */
export interface Proposal {
  /** The digits shared by the request's ids. */
  readonly id: string;
  readonly request: DecisionRequest;
  readonly intention: Intention;
  readonly canonicalIntention: string;
  readonly intentionHash: string;
  readonly correlation: Correlation;
  readonly claim: Claim | undefined;
  readonly onApproval?: DecideOptions["onApproval"];
  readonly onPermit?: DecideOptions["onPermit"];
}

const TRACEPARENT =
  /^(?!ff)(?:00(?=.{53}$)|(?!00)[0-9a-f]{2})-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-[0-9a-f]{2}(?:-[^,]*)?$/;

export function propose(
  agent: AgentActor,
  input: unknown,
  { idempotencyKey, traceparent, onApproval, onPermit }: DecideOptions,
): Proposal {
  const request = parseInput(decisionRequestSchema, input);
  const id = newId();
  const { capability, args = {}, rationale = "", context, on_behalf_of } = request;
  const intention = { agent: agent.name, args, capability, context, nonce: randomHex(16), on_behalf_of, rationale };
  const canonicalIntention = canonicalJson(intention);
  return {
    id,
    request,
    intention,
    canonicalIntention,
    intentionHash: digestOfBytes(canonicalIntention),
    correlation: correlationOf(id, request, traceparent),
    claim: claimOfKey(`agent:${agent.name}`, idempotencyKey),
    onApproval,
    onPermit,
  };
}

export function correlationOf(
  id: string,
  { correlation: given = {} }: DecisionRequest,
  traceparent?: string,
): Correlation {
  const trace = traceparent && !given.trace_id && !given.span_id ? TRACEPARENT.exec(traceparent) : null;
  return {
    correlation_id: given.correlation_id ?? `corr_${id}`,
    execution_id: given.execution_id ?? `exec_${id}`,
    parent_event_id: given.parent_event_id,
    span_id: given.span_id ?? trace?.[2],
    trace_id: given.trace_id ?? trace?.[1],
  };
}
