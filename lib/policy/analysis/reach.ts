import type { Capability } from "../catalog";
import type { CompiledPolicy } from "../compile";
import { matchRule, type CompiledRule } from "../compile-rule";
import { OPERATORS } from "../operators";
import type { Subject } from "../policy";
import { createStubSubject, isRequired, probesOf, subjectOf, type Assignment, type Probe } from "./probes";
import { bySlot, candidatesFor, follows, isExact, type Candidate } from "./values";

/** `never` is proved: no request passes the probes (`by` is empty), or those rules stop all that do, some perhaps as unevaluable. */
type Reach =
  | { kind: "reached"; example: Subject }
  | { kind: "never"; by: CompiledRule[]; isUnevaluable: boolean }
  | { kind: "unknown" };

const MAX_OBSTACLES = 40;
const MAX_STEPS = 2000;

/**
 * Looks for values that pass `wanted` and make a test false in every obstacle. With `proving`, whatever is not known
 * of a generic value is taken in the search's favour, so that "none" is a proof. An unevaluable test then also
 * gets past an obstacle for which `isPassable` holds.
 */
function solve(
  wanted: Probe[],
  obstacles: CompiledRule[],
  capability: Capability | undefined,
  proving: boolean,
  isPassable: (obstacle: CompiledRule) => boolean,
): Assignment | "none" | "unknown" {
  const stub = createStubSubject(String(wanted[0]?.condition.value));
  const isOpen = (probe: Probe, { generic }: Candidate): boolean =>
    proving && (generic ? !isExact(probe) : OPERATORS[probe.condition.op].readsSubject === true);
  const fails = (probe: Probe, candidate: Candidate, obstacle: CompiledRule): boolean => {
    if (isOpen(probe, candidate)) return !wanted.some((one) => one.slot === probe.slot && follows(probe, one));
    const truth = probe.test(candidate.found, stub);
    return truth === false || (truth === null && proving && isPassable(obstacle));
  };

  const options = new Map<string, Candidate[]>();
  const assignment: Assignment = new Map();
  for (const [slot, probes] of bySlot([...wanted, ...obstacles.flatMap(probesOf)])) {
    const { field } = probes[0] as Probe;
    const own = wanted.filter((probe) => probe.slot === slot);
    const passing = candidatesFor(probes, isRequired(field, capability)).filter((candidate) =>
      own.every((probe) => isOpen(probe, candidate) || probe.test(candidate.found, stub) === true),
    );
    if (!passing[0]) return "none";
    options.set(slot, passing);
    assignment.set(slot, { field, found: passing[0].found });
  }

  // Each obstacle in turn narrows one slot to the values that get past it.
  let steps = 0;
  const getPast = (next: number): boolean => {
    const obstacle = obstacles[next];
    if (!obstacle) return true;
    return probesOf(obstacle).some((probe) => {
      if (++steps > MAX_STEPS) return false;
      const before = options.get(probe.slot) ?? [];
      const after = before.filter((candidate) => fails(probe, candidate, obstacle));
      options.set(probe.slot, after);
      if (after.length > 0 && getPast(next + 1)) return true;
      options.set(probe.slot, before);
      return false;
    });
  };
  if (!getPast(0)) return steps > MAX_STEPS ? "unknown" : "none";
  for (const [slot, entry] of assignment) entry.found = options.get(slot)?.[0]?.found;
  return assignment;
}

/**
 * Whether a request that passes `wanted` gets as far as `rule`. It guesses one, asks the evaluator which rule stops
 * it, and guesses around that rule too, so it never compares all pairs of rules.
 */
export function reach(
  policy: CompiledPolicy,
  rule: CompiledRule,
  wanted: Probe[],
  capability: Capability | undefined,
): Reach {
  const obstacles: CompiledRule[] = [];
  const unevaluable = new Set<CompiledRule>();
  // Only an approval rule can decide a request for which an earlier rule is unevaluable.
  const isPassable = (obstacle: CompiledRule): boolean =>
    rule.rule.effect === "require_approval" && obstacle.rule.effect !== "block";
  const search = (rules: CompiledRule[], proving: boolean): ReturnType<typeof solve> =>
    solve(wanted, rules, capability, proving, isPassable);
  while (obstacles.length <= MAX_OBSTACLES) {
    let guess = search(obstacles, false);
    if (typeof guess === "string") guess = search(obstacles, true);
    if (guess === "unknown") break;
    if (guess === "none") {
      const alone = obstacles.length > 1 ? obstacles.find((one) => search([one], true) === "none") : undefined;
      const by = alone ? [alone] : obstacles;
      return { kind: "never", by, isUnevaluable: by.some((one) => unevaluable.has(one)) };
    }
    const example = subjectOf(guess, capability);
    const obstacle = policy.findRule(example, (one) => isPassable(one) && obstacles.includes(one));
    if (obstacle === rule && policy.evaluate(example) === rule.verdict) return { kind: "reached", example };
    if (!obstacle || obstacle.index >= rule.index || obstacles.includes(obstacle)) break;
    obstacles.push(obstacle);
    if (!isPassable(obstacle) && matchRule(obstacle, example) === null) unevaluable.add(obstacle);
  }
  return { kind: "unknown" };
}
