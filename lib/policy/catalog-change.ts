import { isRequired } from "./analysis/probes";
import { checksOf, fullName, indexCatalog, type Capability, type Namespace } from "./catalog";
import type { CompiledPolicy } from "./compile";
import type { CompiledRule } from "./compile-rule";
import { coverage } from "./coverage";
import { directionOf } from "./strictness";

export type CapabilityChange = {
  capability: string;
  /** `changed`: it takes other arguments or has another pin. The next three leave what is let through as it was. */
  kind: "added" | "changed" | "pinned" | "described" | "marked" | "removed";
  /** The first `allow` or `warn` rule that could now let through a request that the catalog refused before. */
  openedBy: string | null;
  /** Else, a restriction that leaving out an argument would swap for an easier approval. */
  skips?: string;
  /** The keywords of its schema that would not be checked. */
  unchecked?: string[];
};

export type CatalogChange = { namespace: string; isNew: boolean; unchanged: number; changes: CapabilityChange[] };

function kindOf(before: Capability | undefined, after: Capability): CapabilityChange["kind"] | undefined {
  if (!before) return "added";
  if (checksOf(before) !== checksOf(after) || before.tool_name !== after.tool_name) return "changed";
  if (before.definition_digest !== after.definition_digest || before.sorted_digest !== after.sorted_digest) {
    // Without a pin every definition passes, so a first pin opens nothing.
    return before.definition_digest === undefined ? "pinned" : "changed";
  }
  if (!before.own_checks !== !after.own_checks) return "marked";
  return before.description === after.description ? undefined : "described";
}

/** `or_absent: false` is no excuse here: it may have been written while the argument was required. */
function skippedRule(rules: CompiledRule[], capability: Capability): string | undefined {
  const approvals = rules.filter(({ rule }) => rule.effect === "require_approval");
  return rules.find(
    (one) =>
      one.tests.some(
        ({ field, test }) => field.source === "args" && !test(undefined) && !isRequired(field, capability),
      ) && approvals.some(({ index, verdict }) => index > one.index && directionOf(one.verdict, verdict) === "looser"),
  )?.rule.id;
}

/** What replacing a namespace by `after` does under a policy. */
export function catalogChange(live: readonly Namespace[], after: Namespace, policy: CompiledPolicy): CatalogChange {
  const namespace = after.name;
  const old = new Map(live.find(({ name }) => name === namespace)?.capabilities.map((one) => [one.name, one]));
  const isNew = old.size === 0;
  const covered = coverage(indexCatalog([after]), policy);
  const changes = after.capabilities.flatMap((one, at): CapabilityChange | [] => {
    const kind = kindOf(old.get(one.name), one);
    old.delete(one.name);
    if (!kind) return [];
    const { capability, ruleIndexes } = covered[at]!;
    const rules = kind === "added" || kind === "changed" ? ruleIndexes.map((index) => policy.rules[index]!) : [];
    const opening = rules.find(({ rule: { effect } }) => effect === "allow" || effect === "warn");
    return {
      capability,
      kind,
      openedBy: opening?.rule.id ?? null,
      unchecked: one.unchecked,
      // The analysis would take a skipped `required` as applied.
      skips: opening ? undefined : skippedRule(rules, one.unchecked ? { ...one, schema: undefined } : one),
    };
  });
  const unchanged = after.capabilities.length - changes.length;
  for (const name of old.keys())
    changes.push({ capability: fullName(namespace, name), kind: "removed", openedBy: null });
  return { namespace, isNew, unchanged, changes };
}

function opens({ openedBy, skips }: CapabilityChange): boolean {
  return openedBy !== null || skips !== undefined;
}

export function opensAnything(effects: readonly CatalogChange[]): boolean {
  return effects.some(({ changes }) => changes.some(opens));
}
