import type { DecisionBody } from "@/lib/contracts/decisions";
import type { EntryOf } from "@/lib/evidence/entries";
import { letsRun } from "@/lib/evidence/record";
import { digestOfJson } from "@/lib/json/canonical";
import type { JsonObject } from "@/lib/json/value";
import type { Verdict } from "@/lib/policy/judge";
import type { Gate } from "../../gate";
import { findLastUnblockedIndex } from "../../log/claims";
import type { Configuration } from "../../log/configuration";
import type { AgentActor } from "../actor";
import { requireKeyInForce } from "../agents/authenticate";
import { getApproval } from "../approvals/get";
import { keyReused, readClaimant } from "../idempotency";
import { changedDefinition } from "./changed-definition";
import { correlationOf, type Proposal } from "./proposal";
import { checkScope } from "./scope";
import { isTemporaryBlock } from "./temporary-block";

const ALREADY_GRANTED: Verdict = {
  decision: "block",
  ruleIndex: null,
  rule: null,
  reasonCodes: ["already_granted"],
  reason: "This Idempotency-Key already has a grant, and the action now needs approval. Use a new key to ask again.",
};

/** A logged decision, with its approval in its current state. */
type Replay = Pick<DecisionBody, "record" | "reason" | "approval"> & { index: number };

/** A new verdict for an idempotency key. It may be logged only in the epoch of `configuration`. */
export interface Reevaluation {
  configuration: Configuration;
  verdict: Verdict;
}

interface KeyedDecision {
  index: number;
  entry: EntryOf<"decision">;
  reason: string;
}

/**
 * Resolves a retry whose idempotency key was last used by the decision at `index`. A key yields at most one grant or
 * approval: once it has one, a `Reevaluation` is always a block.
 */
export async function resolveKeyedRetry(
  gate: Gate,
  agent: AgentActor,
  proposal: Proposal,
  index: number,
  evaluate: (configuration: Configuration, proposal: Proposal) => Verdict,
): Promise<Replay | Reevaluation> {
  const configuration = await gate.log.configuration();
  requireKeyInForce(configuration, agent);
  let decision = await readKeyedDecision(gate, agent, proposal, index);
  if (isTemporaryBlock(decision.entry.record)) {
    const verdict = evaluate(configuration, proposal);
    if (verdict.decision !== "block" || verdict.reasonCodes[0] !== decision.entry.record.reason_codes[0]) {
      const earlierIndex = await findLastUnblockedIndex(gate.db, proposal.claim!);
      if (earlierIndex === undefined) return { configuration, verdict };
      decision = await readKeyedDecision(gate, agent, proposal, earlierIndex);
    }
  }
  const { capability, record, grant_requested: hasGrant, approval } = decision.entry;
  const isChanged =
    record.decision !== "block" &&
    (checkScope(configuration, agent.name, capability) ?? changedDefinition(configuration.catalog, proposal.request));
  if (isChanged || (letsRun(record) && decision.index < configuration.restrictedAt)) {
    const verdict = evaluate(configuration, proposal);
    if (verdict.decision === "block" || !(hasGrant || approval)) return { configuration, verdict };
    // Consuming an approval would issue a second grant, with which the tool would run the action again.
    if (!letsRun(verdict)) return { configuration, verdict: ALREADY_GRANTED };
  }
  return {
    index: decision.index,
    record,
    reason: decision.reason,
    approval: approval && (await getApproval(gate, agent, { id: approval.id })),
  };
}

/** Throws `idempotency_key_reused` if the decision at `index` was made for a request other than `proposal`. */
async function readKeyedDecision(
  gate: Gate,
  agent: AgentActor,
  proposal: Proposal,
  index: number,
): Promise<KeyedDecision> {
  const { entry, texts } = await readClaimant(gate, agent, "decision", index);
  if (!isSameRequest(proposal, entry, (texts.intention as JsonObject).nonce as string)) throw keyReused();
  return { index, entry, reason: texts.reason as string };
}

function isSameRequest({ intention, request }: Proposal, entry: EntryOf<"decision">, nonce: string): boolean {
  const { correlation, decision_id, inputs_digest } = entry.record;
  // Trace ids may come from the traceparent header, which a retry rightly renews.
  const {
    trace_id = correlation.trace_id,
    span_id = correlation.span_id,
    ...ids
  } = correlationOf(decision_id.slice(-32), request);
  return (
    digestOfJson({ ...intention, nonce }) === inputs_digest &&
    digestOfJson({ ...ids, trace_id, span_id }) === digestOfJson(correlation) &&
    Boolean(request.grant) === Boolean(entry.grant_requested)
  );
}
