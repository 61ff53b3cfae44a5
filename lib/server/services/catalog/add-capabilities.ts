import { z } from "zod";
import { splitName } from "@/lib/contracts/catalog";
import { identifier } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Namespace } from "@/lib/policy/catalog";
import { MAX_CAPABILITIES } from "@/lib/policy/limits";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { type CatalogResult, changeCatalog } from "./change-catalog";

const addInput = z.object({ names: z.array(identifier).min(1, "choose at least one capability").max(1000) });

function withCapabilities(live: readonly Namespace[], names: readonly string[]): Namespace[] {
  const edited = new Map<string, Namespace>();
  for (const whole of names) {
    const parts = splitName(whole);
    if (!parts) throw new Problem("invalid_catalog", `${whole} is not of the form NAMESPACE.name.`);
    const { namespace, name } = parts;
    const { capabilities = [] } = edited.get(namespace) ?? live.find((one) => one.name === namespace) ?? {};
    if (capabilities.some((one) => one.name === name)) continue;
    if (capabilities.length >= MAX_CAPABILITIES) {
      throw new Problem("invalid_catalog", `${namespace} already has the most capabilities that a namespace may have.`);
    }
    edited.set(namespace, { name: namespace, capabilities: [...capabilities, { name, required_args: [] }] });
  }
  return [...edited.values()];
}

/** Adds capabilities by their full names, with no schema. Those that the catalog has stay as they are. */
export async function addCapabilities(
  gate: Gate,
  actor: Actor,
  input: z.input<typeof addInput>,
): Promise<CatalogResult> {
  authorize(actor, "policy.write");
  const { names } = parseInput(addInput, input);
  return changeCatalog(gate, actor, (live) => withCapabilities(live, names));
}
