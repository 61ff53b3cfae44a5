import { z } from "zod";
import { recordSchema } from "@/lib/evidence/record";
import { approvalBodySchema } from "../approval-body";
import { MAX_WAIT_SECONDS } from "../approvals";
import * as decisions from "../decisions";
import { offerBodySchema, offerRequestSchema } from "../offers";
import { problemBodySchema } from "../problem-body";
import { runBodySchema, runRequestSchema } from "../run-body";
import type { Refusal } from "./refusals";

/** The document's named schemas. */
export const SCHEMAS = {
  DecisionRequest: decisions.decisionRequestSchema,
  Decision: decisions.decisionBodySchema,
  DecisionRecord: recordSchema,
  Approval: approvalBodySchema,
  ConsumeRequest: decisions.consumeRequestSchema,
  Consumption: decisions.consumeBodySchema,
  OutcomeRequest: decisions.outcomeRequestSchema,
  Outcome: decisions.outcomeBodySchema,
  OfferRequest: offerRequestSchema,
  Offer: offerBodySchema,
  RunRequest: runRequestSchema,
  Run: runBodySchema,
  Problem: problemBodySchema,
} satisfies Record<string, z.ZodType>;
export type SchemaName = keyof typeof SCHEMAS;

export interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  description: string;
  schema?: z.ZodType;
}

export interface Operation {
  id: string;
  method: "GET" | "POST";
  path: string;
  summary: string;
  description: string;
  parameters: readonly Parameter[];
  request?: SchemaName;
  response: SchemaName;
  /** Beyond those that any request, or any request with a body, can meet. */
  refusals: readonly Refusal[];
}

const APPROVAL_ID: Parameter = { name: "id", in: "path", description: "The approval's id." };
const ENDED = ["approval_rejected", "approval_expired", "already_consumed"] as const;

function idempotencyKey(gives: string): Parameter {
  const schema = z.string().min(1).max(decisions.MAX_IDEMPOTENCY_KEY_LENGTH);
  return { name: "Idempotency-Key", in: "header", description: `For 24 hours, the same key gives ${gives}.`, schema };
}

/** One for each route of the agent API. */
export const OPERATIONS: readonly Operation[] = [
  {
    id: "decide",
    method: "POST",
    path: "/api/v1/decisions",
    summary: "Ask for a decision",
    description: "All four outcomes are a 200, sent once the decision is in the log. Treat anything else as a block.",
    parameters: [
      idempotencyKey("the same decision, so that a retry opens no second approval"),
      { name: "traceparent", in: "header", description: "A W3C trace context. An invalid one is ignored." },
    ],
    request: "DecisionRequest",
    response: "Decision",
    refusals: ["intention_erased", "idempotency_key_reused", "rate_limited"],
  },
  {
    id: "getApproval",
    method: "GET",
    path: "/api/v1/approvals/{id}",
    summary: "Read or wait for an approval",
    description: "Answers as soon as the approval is no longer pending, or when the wait is over.",
    parameters: [
      APPROVAL_ID,
      {
        name: "wait",
        in: "query",
        description: `Seconds to wait. More than ${MAX_WAIT_SECONDS} counts as ${MAX_WAIT_SECONDS}.`,
        schema: z.number().nonnegative().default(0),
      },
    ],
    response: "Approval",
    refusals: ["not_found"],
  },
  {
    id: "consumeApproval",
    method: "POST",
    path: "/api/v1/approvals/{id}/consume",
    summary: "Use an approval",
    description:
      "Succeeds exactly once. Call it before you run the action. If its answer is lost, do not run the action.",
    parameters: [APPROVAL_ID],
    request: "ConsumeRequest",
    response: "Consumption",
    refusals: [
      "not_found",
      "intention_mismatch",
      "approval_pending",
      ...ENDED,
      "approval_cancelled",
      "policy_changed",
      "held_by_run",
    ],
  },
  {
    id: "cancelApproval",
    method: "POST",
    path: "/api/v1/approvals/{id}/cancel",
    summary: "Withdraw an approval",
    description: "Ends a pending or approved request. Repeating it is harmless.",
    parameters: [APPROVAL_ID],
    response: "Approval",
    refusals: ["not_found", ...ENDED],
  },
  {
    id: "reportOutcome",
    method: "POST",
    path: "/api/v1/decisions/{id}/outcome",
    summary: "Report how an action ended",
    description: "One report for each action that ran. Repeating it is harmless.",
    parameters: [{ name: "id", in: "path", description: "The record's decision_id." }],
    request: "OutcomeRequest",
    response: "Outcome",
    refusals: ["not_found", "not_authorized_to_run", "outcome_already_reported"],
  },
  {
    id: "offerTools",
    method: "POST",
    path: "/api/v1/offers",
    summary: "Offer tools to the catalog",
    description:
      "Replaces the agent's offer for the namespace, or one part of it. Nothing in the catalog changes until an admin accepts a tool.",
    parameters: [],
    request: "OfferRequest",
    response: "Offer",
    refusals: ["too_many_offers"],
  },
  {
    id: "executeRun",
    method: "POST",
    path: "/api/v1/coordinator/execute",
    summary: "Start a run of the gated loop",
    description: "Answers once the run is suspended or has ended. Hanging up stops the run before its next step.",
    parameters: [idempotencyKey("the same run as it stands now, so that a retry calls no tool again")],
    request: "RunRequest",
    response: "Run",
    refusals: ["loop_not_set_up", "intention_erased", "idempotency_key_reused", "rate_limited"],
  },
  {
    id: "resumeRun",
    method: "POST",
    path: "/api/v1/coordinator/resume/{id}",
    summary: "Resume a suspended run",
    description:
      "Uses the approval up and goes on, at most once. While the approval is pending, the answer is suspended.",
    parameters: [APPROVAL_ID],
    response: "Run",
    refusals: ["not_found", "loop_not_set_up"],
  },
  {
    id: "rejectRun",
    method: "POST",
    path: "/api/v1/coordinator/reject/{id}",
    summary: "Give up a suspended run",
    description: "Withdraws the approval and purges the session. Repeating it is harmless.",
    parameters: [APPROVAL_ID],
    response: "Run",
    refusals: ["not_found"],
  },
];
