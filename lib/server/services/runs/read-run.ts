import { MODEL_HELP, type RunDetail, type RunStep, type Sides } from "@/lib/contracts/runs";
import type { LogView } from "../../log/view";
import { actorNamed } from "@/lib/evidence/actor";
import type { Both } from "@/lib/loop/state";
import type { Gate } from "../../gate";
import { actorName, authorize, isAllowed, type UserActor } from "../actor";
import { raisingAlarm } from "../alarms/raise";
import { canReadArguments, readProvedRequests } from "../audience";
import { obstacleToCall } from "./executors/lookup";
import { type LoggedStep, readTranscript, reasonOf, type Transcript } from "./transcript";

/** Results can hold anything that a tool returns, so they are as guarded as intentions, except from their starter. */
export function seesRealValues(user: UserActor, started: { actor: string }): boolean {
  return isAllowed(user, "intentions.read") || started.actor === actorName(user);
}

/** The steps whose texts `user` may read. Each step is a request with its own audience. */
async function findReadableSteps(
  view: LogView,
  user: UserActor,
  { started, steps }: Transcript,
): Promise<LoggedStep[]> {
  if (seesRealValues(user, started)) return steps;
  const requests = await readProvedRequests(
    view,
    steps.map(({ decisionId }) => decisionId),
  );
  return steps.filter((_, position) => canReadArguments(user, requests[position]));
}

function stateOf({ status, decision }: LoggedStep): RunStep["state"] {
  if (status !== "denied") return status;
  return decision === "block" ? "blocked" : "not_run";
}

async function obstacleTo(gate: Gate, { capability, approval }: LoggedStep): Promise<string | undefined> {
  if (approval?.state !== "approved") return undefined;
  if (!gate.settings.loop.model) return MODEL_HELP;
  return obstacleToCall(gate, await gate.log.configuration(), capability);
}

/** Everything in it is proved from the log. */
export async function readRun(gate: Gate, user: UserActor, { id }: { id: string }): Promise<RunDetail> {
  authorize(user, "runs.read");
  const { transcript, readable } = await raisingAlarm(gate, id, () =>
    gate.log.read(async (view) => {
      const transcript = await readTranscript(view, id);
      return { transcript, readable: await findReadableSteps(view, user, transcript) };
    }),
  );
  const { started, steps, ended, tokens, erased } = transcript;
  const seesReal = seesRealValues(user, started);
  const seesModel = seesReal || readable.length > 0;
  const access = seesReal ? "real" : seesModel ? "model" : "outline";
  const sides = <Value>(both: Both<Value> | undefined, isReadable = seesModel): Sides<Value> | null =>
    both ? { model: isReadable ? both.seen : null, real: seesReal ? both.real : null } : null;
  const waiting = steps.find(({ status }) => status === "waiting");
  // The loop's own words on an ending may quote real values.
  const reason = ended
    ? reasonOf(seesReal ? ended : { ...ended, reason: undefined })
    : waiting && (await obstacleTo(gate, waiting));
  return {
    id,
    agent: started.agent,
    startedBy: actorNamed(started.actor, "user") ?? null,
    status: ended?.status ?? (waiting ? "suspended" : "running"),
    startedAt: started.at,
    endedAt: ended?.at ?? null,
    approvalId: waiting?.approval?.id ?? null,
    code: ended?.code ?? null,
    access,
    erased,
    request: sides(started.request),
    steps: steps.map((step) => {
      const { number, at, capability, decision, decisionId, ruleId, logIndex, approval } = step;
      const isReadable = readable.includes(step);
      return {
        ...{ number, at, capability, decision, decisionId, ruleId, logIndex, approval },
        state: stateOf(step),
        reason: (isReadable && step.reason) || null,
        args: sides(step.args, isReadable),
        rationale: sides(step.rationale, isReadable),
        result: sides(step.result, isReadable),
        error: sides(step.error, isReadable),
      };
    }),
    tokens: seesModel ? tokens.map((each) => ({ ...each, value: seesReal ? each.value : null })) : [],
    // The summary may quote any step.
    summary: sides(ended?.summary, seesModel && readable.length === steps.length),
    reason: reason ?? null,
  };
}
