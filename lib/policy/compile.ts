import { compileRule, type CompiledRule } from "./compile-rule";
import { GlobIndex } from "./glob-index";
import { evaluatePathReadings } from "./paths/readings";
import { planSteps, runSteps, type OnUnevaluable, type Step } from "./plan";
import type { Policy, Subject, Verdict } from "./policy";
import { resolveUnevaluable } from "./unevaluable";

export interface CompiledPolicy {
  readonly policy: Policy;
  /** Every rule by its index, disabled ones too. */
  readonly rules: readonly CompiledRule[];
  /** The enabled rules whose glob matches the capability, in order. */
  rulesFor(capability: string): CompiledRule[];
  /** The first rule that matches, or that is unevaluable and for which `onUnevaluable` returns false. */
  findRule(subject: Subject, onUnevaluable: OnUnevaluable): CompiledRule | undefined;
  /** First match wins, default block. It checks no arguments: decide with `judge`. */
  evaluate(subject: Subject): Verdict;
}

const NO_MATCHING_RULE: Verdict = {
  decision: "block",
  ruleIndex: null,
  rule: null,
  reasonCodes: ["no_matching_rule"],
  reason: "No rule matches this request, so it is blocked.",
};

/** Bounds the cache of plans, in references to rules; a plan's own overhead counts as `PLAN_WEIGHT` of them. */
const MAX_CACHE_WEIGHT = 2_000_000;
const PLAN_WEIGHT = 40;

export function compilePolicy(policy: Policy): CompiledPolicy {
  const rules = policy.rules.map(compileRule);
  const index = new GlobIndex<CompiledRule>();
  for (const one of rules) if (!one.rule.disabled) index.add(one.rule.match.capability, one);
  const rulesFor = (capability: string): CompiledRule[] => index.matching(capability).sort((a, b) => a.index - b.index);

  const plans = new Map<string, Step[]>();
  let weight = 0;
  function plan(capability: string): Step[] {
    if (weight > MAX_CACHE_WEIGHT) {
      plans.clear();
      weight = 0;
    }
    const planned = planSteps(rulesFor(capability));
    plans.set(capability, planned.steps);
    weight += PLAN_WEIGHT + planned.weight;
    return planned.steps;
  }

  function findRule(subject: Subject, onUnevaluable: OnUnevaluable): CompiledRule | undefined {
    return runSteps(plans.get(subject.capability) ?? plan(subject.capability), subject, onUnevaluable);
  }

  function evaluate(subject: Subject): Verdict {
    let unevaluable: CompiledRule[] | undefined;
    const last = findRule(subject, (compiled) => {
      (unevaluable ??= []).push(compiled);
      return compiled.rule.effect !== "block";
    });
    const verdict = last?.verdict ?? NO_MATCHING_RULE;
    return unevaluable ? resolveUnevaluable(unevaluable, verdict, subject) : verdict;
  }

  return { policy, rules, rulesFor, findRule, evaluate: (subject) => evaluatePathReadings(subject, evaluate) };
}
