import type { Catalog } from "./catalog";
import type { CompiledPolicy } from "./compile";

export interface Coverage {
  capability: string;
  /** The enabled rules that name it, in order, up to the first that takes every request. */
  ruleIndexes: number[];
  /** Whether no rule takes every request, so that some or (with no rules) all can fall to the default block. */
  fallsToDefault: boolean;
}

export function coverage(catalog: Catalog, policy: CompiledPolicy): Coverage[] {
  return [...catalog.keys()].map((capability) => {
    const rules = policy.rulesFor(capability);
    const last = rules.findIndex(({ tests, matchesAgent }) => tests.length === 0 && !matchesAgent);
    const ruleIndexes = (last === -1 ? rules : rules.slice(0, last + 1)).map(({ index }) => index);
    return { capability, ruleIndexes, fallsToDefault: last === -1 };
  });
}
