// From one state to the next. Nothing here waits or fails.
import type { Decided, Held } from "./ports";
import type { Ending, FailureCode, RunResult, RunState, Step, StepStatus } from "./state";

/** Moves the first planned call to the steps. */
export function decided(state: RunState, verdict: Decided & Pick<Step, "decision">, status: StepStatus): RunState {
  const [call, ...planned] = state.planned;
  const { decision, decisionId, reason } = verdict;
  const step: Step = { ...call!, number: state.steps.length + 1, status, decision, decisionId, reason };
  return { ...state, planned, steps: [...state.steps, step] };
}

export function suspended(state: RunState, verdict: Held): RunState {
  const { id, intentionHash, url, expiresAt } = verdict.approval;
  const approval = { id, intentionHash, url, expiresAt };
  const waiting = withLastStep(decided(state, verdict, "waiting"), { approval });
  return { ...waiting, ending: { status: "suspended", approval } };
}

export function withLastStep(state: RunState, change: Partial<Step>): RunState {
  return { ...state, steps: state.steps.with(-1, { ...state.steps.at(-1)!, ...change }) };
}

export function failed(state: RunState, code: FailureCode, reason: string): RunState {
  return { ...state, ending: { status: "failed", code, reason } };
}

/** For a suspended run whose approval was rejected, withdrawn or left to expire. */
export function notApproved(state: RunState, reason: string): RunState {
  return { ...withLastStep(state, { status: "denied" }), ending: { status: "denied", code: "not_approved", reason } };
}

/** For a run whose process is gone. A call that may have started is never made again. */
export function interrupted(state: RunState): RunState {
  if (state.ending) return state;
  const step = state.steps.at(-1);
  if (step?.status !== "running") return failed(state, "aborted", "The run was interrupted between two calls.");
  const reason = `The run was interrupted while ${step.capability} was running: outcome unknown. It is not run again.`;
  return failed(withLastStep(state, { status: "outcome_unknown" }), "outcome_unknown", reason);
}

export function resultOf(state: RunState, ending: Ending = state.ending!): RunResult {
  return { ...ending, steps: state.steps, state };
}
