import { z } from "zod";
import type { Json, JsonObject } from "@/lib/json/value";
import type { ApprovalState } from "./approvals";
import { shortName } from "./identifiers";
import type { Outcome } from "./outcome";

const MAX_RUN_REQUEST_LENGTH = 32_000;
export const RUNS_PER_PAGE = 50;

export const RUN_ENDINGS = ["completed", "denied", "failed"] as const;
export type RunEnding = (typeof RUN_ENDINGS)[number];
export type RunStatus = "running" | "suspended" | RunEnding;

export const STEP_STATUSES = [
  "waiting",
  "running",
  "succeeded",
  "failed",
  "outcome_unknown",
  "denied",
  "not_run",
] as const;

export const runRequest = z
  .string()
  .trim()
  .min(1, "must say what to do")
  .max(MAX_RUN_REQUEST_LENGTH, `must have at most ${MAX_RUN_REQUEST_LENGTH} characters`)
  .transform((text) => text.toWellFormed());

export const startRunSchema = z.object({ agent: shortName, request: runRequest });

export interface RunSummary {
  id: string;
  agent: string;
  /** The email of the person who started it. Null for a run started through the API. */
  startedBy: string | null;
  status: RunStatus;
  startedAt: string;
  endedAt: string | null;
  /** The approval that a suspended run waits for. */
  approvalId: string | null;
  /** Why it was denied or failed, as an identifier. */
  code: string | null;
}

export interface RunPage {
  /** Newest first. `request` is its beginning, for those who may see real values. */
  runs: (RunSummary & { request: string | null })[];
  /** Pass it as `before` for the next page. */
  next: string | null;
}

/** One thing in both forms. A side is null if the reader may not see it. */
export interface Sides<Value> {
  model: Value | null;
  real: Value | null;
}

export interface RunToken {
  token: string;
  /** Null if the reader may not see it. */
  value: string | number | null;
  /** Of an address. */
  scope?: string;
}

export type StepState =
  | "blocked"
  /** For its approval to be decided or used. */
  | "waiting"
  /** Its approval ended without being used. */
  | "not_run"
  | "running"
  | "succeeded"
  | "failed"
  /** The tool may have been called, and no answer was recorded. It is never called again. */
  | "outcome_unknown";

/** A text is null when there is none, or it was erased. */
export interface RunStep {
  /** From 1. */
  number: number;
  at: string;
  capability: string;
  decision: Outcome;
  decisionId: string;
  ruleId: string | null;
  /** Of the decision. */
  logIndex: number;
  state: StepState;
  approval: { id: string; state: ApprovalState } | null;
  /** The rule's reason. Null unless the reader may see the model's side. */
  reason: string | null;
  args: Sides<JsonObject> | null;
  rationale: Sides<string> | null;
  result: Sides<Json> | null;
  error: Sides<string> | null;
}

export interface RunDetail extends RunSummary {
  /** `real`: both sides. `model`: only what the model saw. `outline`: neither. */
  access: "real" | "model" | "outline";
  /** Retention has removed some of its texts. */
  erased: boolean;
  request: Sides<string> | null;
  steps: RunStep[];
  /** In the order of issue. */
  tokens: RunToken[];
  /** The model's last words, once completed. */
  summary: Sides<string> | null;
  /** Why it was denied or failed, in words; or what keeps an approved run from resuming. */
  reason: string | null;
}

/** What the model saw of a request that came from a run. The real arguments are the approval's own. */
export interface RunOfApproval {
  runId: string;
  startedBy: string | null;
  step: number;
  /** Null once erased. */
  request: string | null;
  args: JsonObject | null;
  rationale: string | null;
  /** Those in the arguments and the rationale, with their values, and the request's others without. */
  tokens: RunToken[];
}

export const MODEL_HELP =
  "No model is set. Start the server with COUNTERSIGN_LLM_URL (an OpenAI-compatible address ending in /v1), " +
  "COUNTERSIGN_LLM_MODEL and, if the endpoint wants one, COUNTERSIGN_LLM_API_KEY.";
export const EXECUTOR_HELP =
  "No namespace of the catalog has an executor. Add one with `countersign executor add NAMESPACE --http URL`.";

export interface LoopStatus {
  /** Null if none is set: show `MODEL_HELP`. */
  model: { name: string; host: string } | null;
  /** The catalog's namespaces that have an executor. With none, show `EXECUTOR_HELP`. */
  namespaces: string[];
  /** The agents that a run can act as now. Empty for someone who may not start one. */
  agents: string[];
}
