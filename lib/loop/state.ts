// Everything here is plain JSON. It holds real values, so store it encrypted.
import type { Json, JsonObject } from "@/lib/json/value";
import type { VaultSnapshot } from "./vault/types";

/** A value as it is, and as the model saw or wrote it. */
export interface Both<Value> {
  real: Value;
  seen: Value;
}

/** A call as the model wrote it. Nothing in it has been checked. */
export interface ToolCall {
  id: string;
  capability: string;
  /** JSON text. */
  arguments: string;
  echo?: Echo | undefined;
}

/** What a model's endpoint wants back with its own answer, such as a signature of its reasoning. The loop never reads it. */
export type Echo = Record<string, unknown>;

/** Tokens only. Each call of a `model` message is answered by one `tool` message before the model is asked again. */
export type Message =
  | { role: "user"; text: string }
  | { role: "model"; text: string; calls: ToolCall[]; echo?: Echo | undefined }
  | { role: "tool"; callId: string; text: string };

export interface PendingApproval {
  id: string;
  intentionHash: string;
  /** Where a reviewer decides. */
  url: string;
  expiresAt: string;
}

export type StepStatus =
  /** For a person. */
  | "waiting"
  /** The call may have started. In a run that nobody is driving, its outcome is unknown. */
  | "running"
  | "succeeded"
  | "failed"
  /** The call may have had its effect, and is never made again. */
  | "outcome_unknown"
  /** A rule blocked it, or its approval ended unused. */
  | "denied"
  /** It was permitted or waiting, but the run ended before the call. */
  | "not_run";

/** A checked call with its tokens resolved. */
export interface PlannedCall {
  callId: string;
  capability: string;
  args: Both<JsonObject>;
  /** What the model wrote beside the call. May be empty. */
  rationale: Both<string>;
}

/** One call on which the gate has decided. */
export interface Step extends PlannedCall {
  /** From 1. */
  number: number;
  status: StepStatus;
  decision: "allow" | "warn" | "require_approval" | "block";
  decisionId: string;
  /** The rule's. With `warn` it is the warning. */
  reason: string;
  approval?: PendingApproval;
  result?: Both<Json>;
  error?: Both<string>;
}

export type DenialCode = "blocked" | "not_approved";

export type FailureCode =
  | "model_error"
  | "invalid_model_output"
  | "step_limit"
  | "gate_error"
  | "tool_error"
  | "outcome_unknown"
  | "storage_error"
  | "already_resumed"
  | "aborted"
  | "internal_error";

/** A `reason` may quote real values, so only the `code` belongs in a log entry. */
export type Ending =
  | { status: "completed"; summary: Both<string> }
  | { status: "suspended"; approval: PendingApproval }
  | { status: "denied"; code: DenialCode; reason: string }
  | { status: "failed"; code: FailureCode; reason: string };

/** A run between two moments. A state is never changed: the loop makes a new one. */
export interface RunState {
  version: 1;
  request: Both<string>;
  vault: VaultSnapshot;
  history: Message[];
  steps: Step[];
  /** The calls of the model's last answer that have not been put to the gate yet. */
  planned: PlannedCall[];
  /** Absent while the run goes on. Only `suspended` is not final. */
  ending?: Ending;
}

export type RunResult = Ending & {
  /** Every step that was decided, whether or not it ran. */
  steps: Step[];
  state: RunState;
};
