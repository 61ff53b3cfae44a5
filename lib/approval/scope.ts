import { compileGlob, globSample, literalPrefix } from "@/lib/policy/glob";
import type { Match } from "@/lib/policy/policy";

export type ScopeMatcher = (capability: string) => boolean;

/** Matches the capabilities that one of `globs` matches, or every capability if `globs` is empty. */
export function compileScope(globs: readonly string[]): ScopeMatcher {
  const matchers = globs.map(compileGlob);
  return (capability) => matchers.length === 0 || matchers.some((matches) => matches(capability));
}

function doGlobsOverlap(left: string, right: string): boolean {
  const [leftPrefix, rightPrefix] = [literalPrefix(left), literalPrefix(right)];
  if (!leftPrefix.startsWith(rightPrefix) && !rightPrefix.startsWith(leftPrefix)) return false;
  return globSample([left, right]) !== undefined;
}

/** Whether a rule with `match` can apply to some request within the agent's scope, its conditions aside. */
export function canRuleApply(match: Match, { name, scopes }: { name: string; scopes: readonly string[] }): boolean {
  if (match.agent !== undefined && !compileGlob(match.agent)(name)) return false;
  return scopes.length === 0 || scopes.some((scope) => doGlobsOverlap(scope, match.capability));
}
