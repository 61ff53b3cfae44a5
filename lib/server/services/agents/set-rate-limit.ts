import { z } from "zod";
import { parseInput } from "@/lib/contracts/problem";
import { type RateLimit, rateLimitText } from "@/lib/contracts/rate-limit";
import type { Gate } from "../../gate";
import { type Actor, actorName, authorize } from "../actor";
import { requireRevision } from "../stale-edit";
import { agentInput } from "./add-agent";
import { requireActiveAgent } from "./agent-keys";

const rateLimitInput = agentInput.extend({ limit: rateLimitText, revision: z.string().optional() });

/** Sets, replaces or removes an agent's limit, and resolves to the one in force. */
export async function setRateLimit(
  { log }: Gate,
  actor: Actor,
  input: z.input<typeof rateLimitInput>,
): Promise<{ limit: RateLimit | null }> {
  authorize(actor, "agents.manage");
  const { name: agent, limit, revision } = parseInput(rateLimitInput, input);
  return log.reconfigure(async (transaction) => {
    await requireActiveAgent(transaction, agent);
    const before = await transaction.db.rateLimit.findUnique({ where: { agent }, omit: { agent: true } });
    requireRevision(revision, before, `The rate limit of ${agent}`);
    if (before?.requests === limit?.requests && before?.per === limit?.per) return { limit };
    if (before) await transaction.db.rateLimit.delete({ where: { agent } });
    if (limit) await transaction.db.rateLimit.create({ data: { agent, ...limit } });
    transaction.append({ type: "rate_limit_set", actor: actorName(actor), agent, ...(limit && { limit }) });
    return { limit };
  });
}
