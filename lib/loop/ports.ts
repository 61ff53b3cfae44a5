// What the loop needs from outside. Any port may throw: the run then ends as `failed`.
import type { JsonObject } from "@/lib/json/value";
import type { Echo, Message, PendingApproval, RunState, ToolCall } from "./state";
import type { Clock } from "./work";

export interface ToolDefinition {
  /** `NAMESPACE.name`, as in the catalog. */
  capability: string;
  description?: string | undefined;
  /** A JSON Schema for the arguments. */
  schema?: JsonObject | undefined;
}

/** All that a model may be shown. It holds tokens in place of values. */
export interface Prompt {
  instructions: string;
  tools: ToolDefinition[];
  messages: Message[];
}

/** With no calls, the text is the run's summary. Calls are decided and run one by one, in order. */
export interface Answer {
  text?: string | undefined;
  calls?: ToolCall[] | undefined;
  echo?: Echo | undefined;
}

/** The loop asks again after an invalid answer, but not after a throw. */
export type Proposer = (prompt: Prompt, signal?: AbortSignal) => Answer | Promise<Answer>;

/** With real values. */
export interface Action {
  capability: string;
  args: JsonObject;
  rationale: string;
}

export interface Decided {
  decisionId: string;
  reason: string;
}

export type Allowed = Decided & { decision: "allow" | "warn" };

export type Held = Decided & { decision: "require_approval"; approval: PendingApproval };

export type Verdict<Permit> = (Allowed & { permit: Permit }) | (Decided & { decision: "block" }) | Held;

export type Consumption<Permit> =
  | { status: "consumed"; permit: Permit }
  | { status: "pending" }
  /** Rejected, expired, withdrawn, or refused under the rules now in force. */
  | { status: "refused"; reason: string }
  /** Another resume got there first. The run is that one's, so this one saves nothing. */
  | { status: "taken" };

export interface GatePort<Permit> {
  /** `suspendedBy` and `startedBy` give the state that `save` is about to get, for storing in the decision's own commit. */
  decide(
    action: Action,
    suspendedBy: (verdict: Held) => RunState,
    startedBy: (verdict: Allowed) => RunState,
  ): Promise<Verdict<Permit>>;
  /** Uses the approval up, if it has been given. After a throw nothing is saved, so the run can be resumed again. */
  consume(approval: PendingApproval, action: Action): Promise<Consumption<Permit>>;
  /** Not called when the outcome is unknown. A throw does not change the run. */
  report(permit: Permit, status: "succeeded" | "failed", result?: unknown): Promise<void>;
  /** For an approval whose run could not be stored. */
  withdraw(approval: PendingApproval): Promise<void>;
}

export type Execution =
  | { status: "succeeded"; result: unknown }
  | { status: "failed"; error: string }
  /** As after a time-out: the call may have had its effect. */
  | { status: "outcome_unknown"; error: string };

export interface OfferedTool extends ToolDefinition {
  /** What is wrong with the real arguments, if anything. The model is told, and the gate is not asked. */
  check?: ((args: JsonObject) => string | undefined) | undefined;
}

export interface ToolsPort<Permit> {
  offered: readonly OfferedTool[];
  /** Runs what the permit names, and is given nothing else. A throw counts as `failed`. */
  execute(permit: Permit, signal?: AbortSignal): Promise<Execution>;
}

export interface Ports<Permit> {
  propose: Proposer;
  gate: GatePort<Permit>;
  tools: ToolsPort<Permit>;
  now: Clock;
  /**
   * Awaited just before each call starts, after each step, and at the ending. If it throws, no further call starts.
   * A last step that ends the run is saved once, together with the ending.
   */
  save?: ((state: RunState) => void | Promise<void>) | undefined;
  /**
   * Awaited before the run takes in more. `size` is the characters that it will then hold: its messages, its real
   * arguments and results, and the vault's values. A throw ends the run.
   */
  hold?: ((size: number) => Promise<void>) | undefined;
  /** Awaited between slices of long work, so that the thread can do other things. */
  pause?: (() => Promise<void>) | undefined;
  /** Default: 10. */
  maxSteps?: number | undefined;
  /** Passed to the proposer and the tools. Once it is aborted, no further call starts. */
  signal?: AbortSignal | undefined;
}
