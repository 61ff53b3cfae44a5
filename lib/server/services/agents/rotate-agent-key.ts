import type { z } from "zod";
import { DEFAULT_OVERLAP, type IssuedKey } from "@/lib/contracts/agents";
import { duration } from "@/lib/contracts/duration";
import { parseInput } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, actorName, authorize } from "../actor";
import { issueKey, keyInput, requireActiveAgent, revokeKey } from "./agent-keys";

const rotateInput = keyInput.extend({ overlap: duration.prefault(DEFAULT_OVERLAP) });

/** Issues a key, and ends the agent's others after the overlap. No key's life is lengthened. */
export async function rotateAgentKey(
  { log }: Gate,
  actor: Actor,
  input: z.input<typeof rotateInput>,
): Promise<IssuedKey> {
  authorize(actor, "agents.manage");
  const { name, expiresIn, overlap } = parseInput(rotateInput, input);
  return log.reconfigure(async (transaction) => {
    const { agentKey } = transaction.db;
    await requireActiveAgent(transaction, name);
    const expiresAt = new Date(Date.parse(transaction.now) + overlap).toISOString();
    const outliving = await agentKey.findMany({
      where: { agentName: name, revokedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: expiresAt } }] },
    });
    for (const key of outliving) {
      // A revocation does not depend on any clock.
      if (overlap === 0) {
        await revokeKey(transaction, actor, key);
        continue;
      }
      await agentKey.update({ where: { id: key.id }, data: { expiresAt } });
      const retired = { actor: actorName(actor), agent: name, key_id: key.id, expires_at: expiresAt };
      transaction.append({ type: "agent_key_retired", ...retired });
    }
    return issueKey(transaction, actor, name, expiresIn);
  });
}
