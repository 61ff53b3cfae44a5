import { digestOfJson } from "@/lib/json/canonical";
import type { Rule } from "./policy";
import type { DraftRule } from "./source/rule-shape";

/**
 * Gives every rule an id. A derived one depends on the match and the effect alone, so a rule keeps its history when
 * it is moved, reworded or disabled. Twins are numbered in order.
 */
export function withIds(rules: readonly DraftRule[]): Rule[] {
  const written = new Set(rules.map(({ id }) => id));
  const twins = new Map<string, number>();
  return rules.map((rule) => {
    if (rule.id !== undefined) return rule as Rule;
    const base = `rule-${digestOfJson([rule.match, rule.effect]).slice(-12)}`;
    for (let count = (twins.get(base) ?? 0) + 1; ; count++) {
      const id = count === 1 ? base : `${base}-${count}`;
      twins.set(base, count);
      if (!written.has(id)) return { id, ...rule };
    }
  });
}
