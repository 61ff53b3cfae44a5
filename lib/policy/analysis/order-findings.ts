import type { Catalog } from "../catalog";
import type { CompiledPolicy } from "../compile";
import type { CompiledRule } from "../compile-rule";
import { fieldName } from "../field";
import { OPERATORS } from "../operators";
import { directionOf, strictness } from "../strictness";
import { quoted, series } from "../text";
import type { Finding } from "./finding";
import { isName, isRequired, nameProbe, probeOn, probesOf, type Probe } from "./probes";
import { reach } from "./reach";

/** `names` are the catalog's capabilities that the rule's glob matches; without a catalog, the glob itself. */
export type Scene = { policy: CompiledPolicy; catalog: Catalog | null; compiled: CompiledRule; names: string[] };

const MAX_LATER_RULES = 12;

export function isRestriction({ rule }: CompiledRule): boolean {
  return rule.effect === "block" || rule.effect === "require_approval";
}

function probesFor({ compiled, catalog }: Scene, name: string): Probe[] {
  return catalog ? probesOf(compiled).with(0, nameProbe("capability", name)) : probesOf(compiled);
}

/** A finding only if it is proved that the rule never matches. */
export function unreachable(scene: Scene): Finding | undefined {
  const { policy, catalog, compiled } = scene;
  const obstacles = new Set<CompiledRule>();
  let differs = false;
  for (const name of scene.names) {
    const result = reach(policy, compiled, probesFor(scene, name), catalog?.get(name)?.capability);
    if (result.kind !== "never") return undefined;
    for (const one of result.by) obstacles.add(one);
    differs ||= result.isUnevaluable && compiled.rule.effect !== "block";
    differs ||= result.by.some(({ verdict }) => directionOf(compiled.verdict, verdict));
  }
  const base = { ruleIndex: compiled.index, severity: "warning", needsAcceptance: isRestriction(compiled) } as const;
  if (obstacles.size === 0)
    return {
      ...base,
      code: "contradictory_tests",
      message: "No valid request passes all of this rule's tests, so it never applies.",
    };
  const related = [...obstacles].map(({ index }) => index).sort((a, b) => a - b);
  const earlier = `${related.length > 1 ? "rules" : "rule"} ${series(
    related.map((index) => String(index + 1)),
    "and",
  )}`;
  if (!differs) {
    return {
      ...base,
      code: "redundant_rule",
      needsAcceptance: false,
      related,
      message: `This rule adds nothing: all that it matches is decided first, with the same effect, by ${earlier}.`,
    };
  }
  const message = `This rule never applies: all that it matches is decided first by ${earlier}. Move it up, or narrow what is above it.`;
  return { ...base, code: "shadowed_rule", related, message };
}

/** A restriction's tests, one per field, that do not say what a missing value means. */
function unsettledTests(compiled: CompiledRule): Probe[] {
  if (!isRestriction(compiled)) return [];
  const tests = probesOf(compiled).filter((probe) => !isName(probe));
  const settled = new Set(
    tests
      .filter(({ condition: { op, or_absent } }) => or_absent !== undefined || OPERATORS[op].kind === "presence")
      .map(({ slot }) => slot),
  );
  return [...new Map(tests.filter(({ slot }) => !settled.has(slot)).map((probe) => [probe.slot, probe])).values()];
}

/** The first few, and one that takes every request, however long the list of exceptions above it. */
function worthTrying(rules: CompiledRule[], isLooser: (rule: CompiledRule) => boolean): CompiledRule[] {
  const chosen: CompiledRule[] = [];
  for (const rule of rules) {
    const takesAll = rule.tests.length === 0 && !rule.matchesAgent;
    if ((takesAll || chosen.length < MAX_LATER_RULES) && isLooser(rule)) chosen.push(rule);
    if (takesAll && chosen.length > MAX_LATER_RULES) break;
  }
  return chosen;
}

/** Optional fields whose omission takes a request past a restriction to a looser rule. `opening` lists the rules that do not block. */
export function skippable(scene: Scene, opening: (name: string) => CompiledRule[]): Finding[] {
  const { policy, catalog, compiled } = scene;
  const isLooser = ({ index, rule, verdict }: CompiledRule): boolean =>
    index > compiled.index &&
    strictness(rule.effect) <= strictness(compiled.rule.effect) &&
    directionOf(compiled.verdict, verdict) === "looser";

  function wayPast(probe: Probe): Finding | undefined {
    for (const name of scene.names) {
      const capability = catalog?.get(name)?.capability;
      if (isRequired(probe.field, capability)) continue;
      const rest = [
        ...probesFor(scene, name).filter(({ slot }) => slot !== probe.slot),
        probeOn(probe, { op: "absent" }),
      ];
      for (const later of worthTrying(opening(name), isLooser)) {
        const result = reach(policy, later, [...rest, ...probesOf(later)], capability);
        if (result.kind !== "reached") continue;
        const message = `Leaving out ${quoted(fieldName(probe.field))} avoids this rule, and rule ${later.index + 1} then gives ${later.rule.effect}. Add "or_absent: true" to close the gap, or "or_absent: false" if it is meant.`;
        return {
          code: "skippable_rule",
          severity: "warning",
          needsAcceptance: true,
          ruleIndex: compiled.index,
          message,
          related: [later.index],
          example: result.example,
        };
      }
    }
    return undefined;
  }

  return unsettledTests(compiled).flatMap((probe) => wayPast(probe) ?? []);
}
