import { z } from "zod";
import { digest, identifier, shortName } from "@/lib/contracts/identifiers";
import { MAX_OFFERED_TOOLS, offerRequestSchema } from "@/lib/contracts/offers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { digestOfBytes } from "@/lib/json/canonical";
import type { Capability, Namespace } from "@/lib/policy/catalog";
import { MAX_CAPABILITIES } from "@/lib/policy/limits";
import { isHandWritten, pinHandWritten } from "@/lib/policy/pins";
import { applyCapabilityName, getCapabilityName } from "@/lib/policy/tool-name";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { type CatalogResult, changeCatalog } from "../catalog/change-catalog";

const offerKey = z.object({ agent: shortName, namespace: identifier, part: z.int32().default(0) });
const acceptInput = offerKey.extend({
  digest,
  /** Each is a tool's own name or its capability name. */
  names: z.array(z.string()).min(1, "choose at least one tool").max(MAX_OFFERED_TOOLS),
});

function withAccepted(live: readonly Namespace[], name: string, accepted: Capability[]): Namespace {
  const byName = new Map(live.find((one) => one.name === name)?.capabilities.map((one) => [one.name, one]));
  for (const offered of accepted) {
    const current = byName.get(offered.name);
    byName.set(offered.name, current && isHandWritten(current) ? pinHandWritten(current, offered) : offered);
  }
  if (byName.size > MAX_CAPABILITIES) {
    throw new Problem("invalid_catalog", `${name} would have more capabilities than a namespace may have.`);
  }
  return { name, capabilities: [...byName.values()] };
}

/** Puts the chosen tools in the catalog, exactly as the admin saw them. The namespace's others stay. */
export async function acceptOffer(
  gate: Gate,
  actor: Actor,
  input: z.input<typeof acceptInput>,
): Promise<CatalogResult> {
  authorize(actor, "policy.write");
  const { agent, namespace, part, digest: seen, names } = parseInput(acceptInput, input);
  const row = await gate.db.toolOffer.findUnique({ where: { agent_namespace_part: { agent, namespace, part } } });
  if (!row || digestOfBytes(row.document) !== seen) {
    throw new Problem("conflict", "The offer has changed since this page was drawn. Reload it and look again.");
  }
  const { tools } = parseInput(offerRequestSchema, { namespace, tools: JSON.parse(row.document) });
  const chosenNames = new Set(names.map((name) => getCapabilityName(namespace, name)));
  const chosen = tools.filter(({ name }) => chosenNames.has(getCapabilityName(namespace, name)));
  const entries = await gate.policyThread.run("capabilitiesOf", chosen);
  const accepted = entries.map((entry) => applyCapabilityName(namespace, entry));
  if (accepted.length < chosenNames.size) throw new Problem("not_found", "The offer has no such tool.");
  const note = `Offered by the agent ${agent}.`;
  return changeCatalog(gate, actor, (live) => [withAccepted(live, namespace, accepted)], note);
}

/** The offer comes back if the agent makes it again. */
export async function dismissOffer(gate: Gate, actor: Actor, input: z.input<typeof offerKey>): Promise<void> {
  authorize(actor, "policy.write");
  await gate.db.toolOffer.deleteMany({ where: parseInput(offerKey, input) });
}
