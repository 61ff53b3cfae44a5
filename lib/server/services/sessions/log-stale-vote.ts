import { z } from "zod";
import { about } from "@/lib/approval/machine";
import { QUEUE_PAGE_SIZE } from "@/lib/contracts/approvals";
import { isProblem, type ProblemCode } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { actorName } from "../actor";
import { withApproval } from "../approvals/move";
import type { SessionClaim } from "./session";
import { countAttempt } from "./throttle";

const request = z.object({ id: z.string() });
/** One vote from the review page, or rejections from the queue. */
const ballotsSchema = z.union([
  request.extend({ verdict: z.enum(["approve", "reject"]) }).transform((ballot) => [ballot]),
  z
    .object({ requests: z.array(request).max(QUEUE_PAGE_SIZE) })
    .transform(({ requests }) => requests.map(({ id }) => ({ id, verdict: "reject" as const }))),
]);

/**
 * Logs a vote from a tab that was left open after its person lost the role, the session or the account.
 * It has no way to cast one, and is throttled so that a dead cookie cannot fill the log.
 */
export async function logStaleVote(gate: Gate, claim: SessionClaim, input: unknown, code: ProblemCode): Promise<void> {
  const actor = actorName({ kind: "user", email: claim.email });
  for (const { id, verdict } of ballotsSchema.safeParse(input).data ?? []) {
    if ((await countAttempt(gate, "session", claim.sessionId)).refusal) return;
    await withApproval(gate, undefined, id, async (transaction, { approval }) =>
      transaction.append({ type: "vote_refused", actor, ...about(approval), verdict, code }),
    ).catch((error: unknown) => {
      if (!isProblem(error) || error.code !== "not_found") throw error;
    });
  }
}
