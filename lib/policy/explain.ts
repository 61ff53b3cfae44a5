import type { Catalog } from "./catalog";
import type { CompiledPolicy } from "./compile";
import { matchRule, type CompiledRule } from "./compile-rule";
import { describeCondition } from "./describe";
import { fieldName, readField } from "./field";
import { validate } from "./judge";
import type { Subject, Verdict } from "./policy";
import { describeUnevaluable } from "./unevaluable";

type PassedOver = {
  ruleIndex: number;
  cause: "disabled" | "capability" | "agent" | "condition" | "unevaluable";
  message: string;
};

/** The verdict, and why each rule above the deciding one did not decide. None is tried if validation fails. */
export function explain(
  catalog: Catalog | null,
  policy: CompiledPolicy,
  request: Subject,
): { verdict: Verdict; passedOver: PassedOver[] } {
  const refusal = validate(catalog, request);
  if (refusal) return { verdict: refusal, passedOver: [] };
  const verdict = policy.evaluate(request);
  const subject = verdict.reading ?? request;
  const candidates = new Set(policy.rulesFor(subject.capability));

  function why(compiled: CompiledRule): Omit<PassedOver, "ruleIndex"> {
    const { match, disabled } = compiled.rule;
    if (disabled) return { cause: "disabled", message: "The rule is disabled." };
    if (!candidates.has(compiled))
      return { cause: "capability", message: `The capability does not match ${match.capability}.` };
    if (matchRule(compiled, subject) === null)
      return { cause: "unevaluable", message: describeUnevaluable(compiled, subject) };
    const failed = compiled.tests.find(({ field, test }) => test(readField(field, subject), subject) === false);
    if (!failed || compiled.matchesAgent?.(subject.agent) === false)
      return { cause: "agent", message: `The agent does not match ${match.agent}.` };
    const missing = readField(failed.field, subject) === undefined ? `, but ${fieldName(failed.field)} is absent` : "";
    return { cause: "condition", message: `It only applies when ${describeCondition(failed)}${missing}.` };
  }

  const earlier = policy.rules.slice(0, verdict.ruleIndex ?? undefined);
  return { verdict, passedOver: earlier.map((compiled) => ({ ruleIndex: compiled.index, ...why(compiled) })) };
}
