import { about, refusalOf } from "@/lib/approval/machine";
import type { ApprovalBody } from "@/lib/contracts/approvals";
import { Problem } from "@/lib/contracts/problem";
import { ENTRY_VERSION, type EntryOf } from "@/lib/evidence/entries";
import type { Gate } from "../../gate";
import { actorName, type AgentActor } from "../actor";
import { requireKeyInForce } from "../agents/authenticate";
import { approvalBody } from "./body";
import { canKeyReadArguments } from "./key-access";
import { takeStep, withApproval } from "./move";

/** The agent withdraws its request. Doing so again is harmless. */
export function cancelApproval(gate: Gate, agent: AgentActor, id: string): Promise<ApprovalBody> {
  return withApproval(gate, agent, id, async (transaction, loaded) => {
    const key = requireKeyInForce(await transaction.configuration(), agent);
    const intention = canKeyReadArguments(key, loaded) ? loaded.intention : null;
    if (loaded.approval.state === "cancelled") return approvalBody(gate, { ...loaded, intention }, transaction.now);
    const step: EntryOf<"approval_cancelled"> = {
      v: ENTRY_VERSION,
      type: "approval_cancelled",
      at: transaction.now,
      actor: actorName(agent),
      ...about(loaded.approval),
      cause: "withdrawn",
    };
    const refusal = refusalOf(loaded.approval, step);
    if (refusal) throw new Problem(refusal.code, refusal.message);
    const { approval } = await takeStep(transaction, loaded.approval, step);
    return approvalBody(gate, { ...loaded, approval, intention }, transaction.now);
  });
}
