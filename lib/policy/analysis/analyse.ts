import type { Catalog } from "../catalog";
import type { CompiledPolicy } from "../compile";
import type { CompiledRule } from "../compile-rule";
import { coverage } from "../coverage";
import { isLiteral, literalPrefix } from "../glob";
import { GlobIndex } from "../glob-index";
import { broadAllow, deadGlob, unknownArguments } from "./catalog-findings";
import type { Finding } from "./finding";
import { skippable, unreachable } from "./order-findings";
import { findInvisibleCharacters, findUnknownAgent } from "./slip-findings";

export type { Finding };

function remembered<Value>(make: (key: string) => Value): (key: string) => Value {
  const made = new Map<string, Value>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Value);
}

/**
 * Every finding is true, but a shadow that takes reasoning across different pattern tests may be missed. `agents` are
 * the names of all agents, if they are known.
 */
export function analyse(catalog: Catalog | null, policy: CompiledPolicy, agents?: readonly string[]): Finding[] {
  const enabled = policy.rules.filter(({ rule }) => !rule.disabled);
  const namesByGlob = remembered((glob): string[] => (catalog ? [] : [glob]));
  const globs = new GlobIndex<string>();
  for (const glob of new Set(enabled.map(({ rule }) => rule.match.capability))) globs.add(glob, glob);
  for (const name of catalog?.keys() ?? []) for (const glob of globs.matching(name)) namesByGlob(glob).push(name);
  const live = new Map(
    (catalog ? coverage(catalog, policy) : []).map((one) => [one.capability, new Set(one.ruleIndexes)]),
  );

  const mayOverlap = (glob: string): CompiledRule[] =>
    enabled.filter(
      ({ rule: { match } }) =>
        match.capability.startsWith(literalPrefix(glob)) || glob.startsWith(literalPrefix(match.capability)),
    );
  const opening = remembered((name) =>
    (isLiteral(name) ? policy.rulesFor(name) : mayOverlap(name)).filter(({ rule }) => rule.effect !== "block"),
  );

  return enabled.flatMap((compiled) => {
    const scene = { policy, catalog, compiled, names: namesByGlob(compiled.rule.match.capability) };
    const dead = scene.names.length === 0 ? deadGlob(scene) : unreachable(scene);
    const opened = (name: string): boolean => live.get(name)?.has(compiled.index) === true;
    return [
      ...(dead ? [dead] : [...skippable(scene, opening), ...unknownArguments(scene), ...broadAllow(scene, opened)]),
      ...findInvisibleCharacters(compiled),
      ...findUnknownAgent(compiled, agents),
    ];
  });
}
