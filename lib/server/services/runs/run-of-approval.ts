import type { RunOfApproval, RunToken } from "@/lib/contracts/runs";
import { actorNamed } from "@/lib/evidence/actor";
import { BARE_TOKEN } from "@/lib/loop/vault/tokens";
import type { Gate } from "../../gate";
import { authorize, type UserActor } from "../actor";
import { raisingAlarm } from "../alarms/raise";
import { canReadArguments, readProvedRequests } from "../audience";
import { findWaitingStep, readTranscript } from "./transcript";

/** Null for an approval that did not come from a run, or whose arguments `user` may not read. */
export async function runOfApproval(
  gate: Gate,
  user: UserActor,
  { id }: { id: string },
): Promise<RunOfApproval | null> {
  authorize(user, "approvals.open");
  return raisingAlarm(gate, id, () =>
    gate.log.read(async (view) => {
      const waiting = await findWaitingStep(view, id);
      if (!waiting || !canReadArguments(user, (await readProvedRequests(view, [id]))[0])) return null;
      const { started, steps, tokens } = await readTranscript(view, waiting.run_id);
      const { args, rationale } = steps.find(({ number }) => number === waiting.step)!;
      // Only the values that the reviewer is shown in the request itself.
      const [seen, real] = [
        JSON.stringify([args?.seen, rationale?.seen]),
        JSON.stringify([args?.real, rationale?.real]),
      ];
      const words = new Set(seen.replace(/\\./g, " ").match(BARE_TOKEN));
      const inRequest = new Set(started.request?.seen.match(BARE_TOKEN));
      const isShown = (value: string | number): boolean => real.includes(JSON.stringify(`${value}`).slice(1, -1));
      return {
        runId: started.run_id,
        startedBy: actorNamed(started.actor, "user") ?? null,
        step: waiting.step,
        request: started.request?.seen ?? null,
        args: args?.seen ?? null,
        rationale: rationale?.seen ?? null,
        tokens: tokens.flatMap<RunToken>(({ token, value, ...rest }) => {
          if (words.has(token) && isShown(value)) return { token, value, ...rest };
          return inRequest.has(token) ? { token, value: null, ...rest } : [];
        }),
      };
    }),
  );
}
