import type { OfferedTool, WaitingOffer } from "@/lib/contracts/offers";
import { digestOfBytes } from "@/lib/json/canonical";
import { compareWithCatalog, needsReview } from "@/lib/policy/offered";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";

const MAX_LISTED = 5;

/** The latest offers of agents in service, each with the tools that are not in the catalog as offered. */
export async function listOffers(gate: Gate, actor: Actor): Promise<{ offers: WaitingOffer[]; hasMore: boolean }> {
  authorize(actor, "policy.read");
  const { catalog, keyByHash } = await gate.log.configuration();
  const inService = new Set([...keyByHash.values()].map(({ agent }) => agent));
  const keys = await gate.db.toolOffer.findMany({
    select: { agent: true, namespace: true, part: true },
    orderBy: { offeredAt: "desc" },
  });
  const offers: WaitingOffer[] = [];
  for (const key of keys.filter(({ agent }) => inService.has(agent))) {
    const row = await gate.db.toolOffer.findUnique({ where: { agent_namespace_part: key } });
    if (!row) continue;
    const waiting = (JSON.parse(row.document) as OfferedTool[])
      .map((tool) => compareWithCatalog(catalog, key.namespace, tool))
      .filter(needsReview);
    if (waiting.length === 0) continue;
    if (offers.length === MAX_LISTED) return { offers, hasMore: true };
    const entries = await gate.policyThread.run("capabilitiesOf", waiting);
    const tools = waiting.map((tool, index) => ({ ...tool, unchecked: entries[index]!.unchecked ?? [] }));
    offers.push({ ...key, digest: digestOfBytes(row.document), offeredAt: row.offeredAt.toISOString(), tools });
  }
  return { offers, hasMore: false };
}
