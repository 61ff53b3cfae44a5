import type { z } from "zod";
import { parseInput } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, actorName, authorize } from "../actor";
import { closeOpenApprovals } from "../approvals/close";
import { agentInput } from "./add-agent";
import { requireActiveAgent } from "./agent-keys";

/** Revokes every key of the agent and cancels its open approvals. */
export async function revokeAgent({ log }: Gate, actor: Actor, input: z.input<typeof agentInput>): Promise<void> {
  authorize(actor, "agents.manage");
  const { name } = parseInput(agentInput, input);
  return log.reconfigure(async (transaction) => {
    const { db, now } = transaction;
    await requireActiveAgent(transaction, name);
    const revokedIndex = transaction.append({ type: "agent_revoked", actor: actorName(actor), agent: name });
    await db.agent.update({ where: { name }, data: { revokedAt: now } });
    await db.agentKey.updateMany({
      where: { agentName: name, revokedAt: null },
      data: { revokedAt: now, revokedIndex },
    });
    const cancellation = { type: "approval_cancelled", actor: actorName(actor), cause: "agent_revoked" } as const;
    await closeOpenApprovals(transaction, { agent: name, deadline: { gt: now } }, cancellation);
  });
}
