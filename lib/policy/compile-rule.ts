import type { Outcome } from "@/lib/contracts/outcome";
import { compileCondition } from "./condition";
import { conditionsOf, readField, type FieldCondition, type Found } from "./field";
import { compileGlob } from "./glob";
import type { Truth } from "./operators/operator";
import type { Rule, Subject, Verdict } from "./policy";

export type Test = FieldCondition & { test: (found: Found, subject?: Subject) => Truth };

export interface CompiledRule {
  index: number;
  rule: Rule;
  matchesAgent: ((agent: string) => boolean) | undefined;
  tests: Test[];
  verdict: Verdict;
}

const DEFAULT_REASONS: Record<Outcome, string> = {
  allow: "A rule allows this.",
  warn: "A rule allows this, with a warning.",
  require_approval: "A rule requires a person to approve this.",
  block: "A rule blocks this.",
};

export function compileRule(rule: Rule, index: number): CompiledRule {
  return {
    index,
    rule,
    matchesAgent: rule.match.agent === undefined ? undefined : compileGlob(rule.match.agent),
    tests: conditionsOf(rule.match).map(({ field, condition }) => ({
      field,
      condition,
      test: compileCondition({ field, condition }),
    })),
    verdict: {
      decision: rule.effect,
      ruleIndex: index,
      rule,
      reasonCodes: [rule.reason_code ?? "rule_matched"],
      reason: rule.reason ?? DEFAULT_REASONS[rule.effect],
    },
  };
}

/** Whether a rule whose capability matches applies to `subject`. One false test outweighs any unevaluable ones. */
export function matchRule(compiled: CompiledRule, subject: Subject): Truth {
  if (compiled.matchesAgent?.(subject.agent) === false) return false;
  let result: Truth = true;
  for (const one of compiled.tests) {
    const truth = one.test(readField(one.field, subject), subject);
    if (truth === false) return false;
    if (truth === null) result = null;
  }
  return result;
}
