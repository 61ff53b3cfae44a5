import { type Rejections, type RejectionsResult, rejectionsSchema } from "@/lib/contracts/ballots";
import { isProblem, parseInput } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { authorize, type UserActor } from "../actor";
import { vote } from "./vote";

/** One ordinary vote for each request, bound to its own hash. A refusal holds up no other. Approving has no such form. */
export async function rejectMany(gate: Gate, actor: UserActor, input: Rejections): Promise<RejectionsResult> {
  authorize(actor, "approvals.vote");
  const { requests, ...words } = parseInput(rejectionsSchema, input);
  const refused: RejectionsResult["refused"] = [];
  for (const request of requests) {
    await vote(gate, actor, { ...request, ...words, verdict: "reject" }).catch((error: unknown) => {
      if (!isProblem(error) || error.status >= 500) throw error;
      refused.push({ id: request.id, message: error.message });
    });
  }
  return { rejected: requests.length - refused.length, refused };
}
