import { z } from "zod";
import { email, shortName } from "@/lib/contracts/identifiers";
import type { IssuedKey } from "@/lib/contracts/agents";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { scopeList } from "@/lib/contracts/scopes";
import type { Gate } from "../../gate";
import { type Actor, actorName, authorize } from "../actor";
import { issueKey, keyInput } from "./agent-keys";
import { resolveOwner, toEntryFields } from "./store-settings";

export const agentInput = z.object({ name: shortName });
export const settingsInput = {
  owner: email.nullish(),
  scopes: scopeList.transform((globs) => [...new Set(globs)]).optional(),
};
const addAgentInput = keyInput.extend(settingsInput);

export async function addAgent({ log }: Gate, actor: Actor, input: z.input<typeof addAgentInput>): Promise<IssuedKey> {
  authorize(actor, "agents.manage");
  const { name, expiresIn, owner, scopes = [] } = parseInput(addAgentInput, input);
  return log.reconfigure(async (transaction) => {
    const existing = await transaction.db.agent.findUnique({ where: { name } });
    if (existing) {
      const why = existing.revokedAt ? "was revoked, and a name in the log is never given out again" : "already exists";
      throw new Problem("already_exists", `The agent ${name} ${why}.`);
    }
    const settings = { name, owner: owner ? await resolveOwner(transaction, owner) : null, scopes };
    await transaction.db.agent.create({ data: { ...settings, createdAt: transaction.now } });
    transaction.append({ type: "agent_added", actor: actorName(actor), ...toEntryFields(settings) });
    if (owner) transaction.announce({ topic: "access" });
    return issueKey(transaction, actor, name, expiresIn);
  });
}
