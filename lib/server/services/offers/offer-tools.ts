import { isFrozen } from "@/lib/approval/freeze";
import { MAX_OFFERS_PER_AGENT, type OfferBody, offerRequestSchema } from "@/lib/contracts/offers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { canonicalJson } from "@/lib/json/canonical";
import { fullName } from "@/lib/policy/catalog";
import { compareWithCatalog, needsReview } from "@/lib/policy/offered";
import type { Gate } from "../../gate";
import type { AgentActor } from "../actor";
import { requireKeyInForce } from "../agents/authenticate";
import { isInScope } from "../decisions/scope";

type OfferKey = { agent: string; namespace: string; part: number };

async function storeOffer(gate: Gate, key: OfferKey, document: string): Promise<void> {
  if ((await gate.db.toolOffer.count({ where: { ...key, document } })) > 0) return;
  // Under the log's lock, so that offers made at once cannot pass the limit together.
  await gate.log.transact(async ({ db, now }) => {
    const otherCount = await db.toolOffer.count({ where: { agent: key.agent, NOT: key } });
    if (otherCount >= MAX_OFFERS_PER_AGENT) {
      throw new Problem("too_many_offers", `This agent already has ${MAX_OFFERS_PER_AGENT} offers waiting.`);
    }
    const row = { ...key, document, offeredAt: now };
    await db.toolOffer.upsert({
      where: { agent_namespace_part: key },
      create: row,
      update: row,
      select: { agent: true },
    });
  });
}

/** Keeps the agent's latest list of a namespace's tools for an admin to look at. It changes nothing in the catalog. */
export async function offerTools(gate: Gate, actor: AgentActor, input: unknown): Promise<OfferBody> {
  const { namespace, tools, part = 0, part_count = 1, dry_run } = parseInput(offerRequestSchema, input);
  const configuration = await gate.log.configuration();
  requireKeyInForce(configuration, actor);
  const compared = tools.map((tool) => compareWithCatalog(configuration.catalog, namespace, tool));
  const answers = compared.map(({ name, capabilityName, standing, current }) => ({
    name,
    standing,
    definition_digest: standing === "accepted" ? current?.definition_digest : undefined,
    out_of_scope: !isInScope(configuration, actor.name, fullName(namespace, capabilityName)) || undefined,
  }));
  // Answered rather than refused: a proxy needs the standings to keep a changed tool's texts from the model.
  if (isFrozen(configuration.frozen, actor.name)) return { tools: answers, frozen: true };
  if (dry_run) return { tools: answers };

  const key = { agent: actor.name, namespace, part };
  const isKept = (_: unknown, index: number): boolean => !answers[index]!.out_of_scope;
  const isWaiting = compared.filter(isKept).some(needsReview);
  const obsoleteParts = [{ part: { gte: part_count } }, ...(isWaiting ? [] : [{ part }])];
  await gate.db.toolOffer.deleteMany({ where: { agent: actor.name, namespace, OR: obsoleteParts } });
  if (isWaiting) await storeOffer(gate, key, canonicalJson(tools.filter(isKept)));
  return { tools: answers };
}
