import type { RunBody } from "@/lib/contracts/run-body";
import type { Ending, Step } from "@/lib/loop/state";
import type { LoggedStep } from "./transcript";

export function resultsOf(steps: readonly (Step | LoggedStep)[]): RunBody["results"] {
  return steps.flatMap(({ number, capability, args, decision, decisionId, status, reason, result, error }) => {
    if (status === "waiting" || status === "denied" || status === "not_run") return [];
    const call = { step: number, capability, args: args?.real, decision_id: decisionId };
    const warning = decision === "warn" ? (reason ?? "") : undefined;
    return { ...call, status, result: result?.real, error: error?.real, warning };
  });
}

export function runBody(id: string, ending: Ending, steps: readonly Step[]): RunBody {
  const body = { status: ending.status, run_id: id, results: resultsOf(steps) };
  if (ending.status === "completed") return { ...body, summary: ending.summary.real };
  if (ending.status !== "suspended") return { ...body, code: ending.code, reason: ending.reason };
  const { approval } = ending;
  return { ...body, approval_id: approval.id, intention_hash: approval.intentionHash, approval_url: approval.url };
}
