import type { CompiledRule } from "./compile-rule";
import { describeCause, expectation } from "./condition";
import { fieldName, readField } from "./field";
import { OPERATORS } from "./operators";
import { UNEVALUABLE_TEST, type Subject, type Verdict } from "./policy";
import { isAtLeastAsStrict } from "./strictness";
import { counted, quoted } from "./text";

const MAX_REPORTED_RULES = 3;

/** Names the rule, the argument and the cause. It enters the log, so it holds no argument value. */
export function describeUnevaluable({ rule, tests }: CompiledRule, subject: Subject): string {
  const test = tests.find((one) => one.test(readField(one.field, subject), subject) === null)!;
  const cause = describeCause(test, readField(test.field, subject), subject);
  return `Rule ${quoted(rule.id)} could not be evaluated: its test of ${quoted(fieldName(test.field))} needs ${expectation(test)}, but ${cause}.`;
}

/** True if each test without a definite result compares text with a look-alike. The arguments are then well formed. */
function isLookalikeOnly({ tests }: CompiledRule, subject: Subject): boolean {
  return tests.every(({ field, condition, test }) => {
    const found = readField(field, subject);
    if (test(found, subject) !== null) return true;
    if (!OPERATORS[condition.op].comparesText || field.scoped) return false;
    const items = condition.each ? found : [found];
    return Array.isArray(items) && items.every((item) => typeof item !== "object" && typeof item !== "symbol");
  });
}

/** The verdict that covers both cases of an unevaluable rule, or undefined if the request must be blocked. */
function combineCases(compiled: CompiledRule, otherwise: Verdict, subject: Subject): Verdict | undefined {
  const ifMatched = compiled.verdict;
  if (ifMatched.decision === "block" || otherwise.decision === "block") return undefined;
  const [first, second] = [ifMatched.rule?.approval, otherwise.rule?.approval];
  // The action may run under either spelling, so a no-break space or a joiner in ordinary text must not block it.
  if (!first && !second) return isLookalikeOnly(compiled, subject) ? { ...ifMatched, decision: "warn" } : undefined;
  if (!first || !second) return first ? ifMatched : otherwise;
  if (isAtLeastAsStrict(first, second)) return ifMatched;
  return isAtLeastAsStrict(second, first) ? otherwise : undefined;
}

/**
 * Decides a request for which each of `rules`, in policy order, might match or not. `fallback` is the verdict if none
 * does. The case in which a rule does not match is the verdict of the rules after it, so one backward pass suffices.
 */
export function resolveUnevaluable(rules: readonly CompiledRule[], fallback: Verdict, subject: Subject): Verdict {
  const combined = rules.reduceRight<Verdict | undefined>(
    (otherwise, compiled) => otherwise && combineCases(compiled, otherwise, subject),
    fallback,
  );
  if (combined?.decision === "warn") {
    const reason = `An argument is a look-alike of a value in rule ${quoted(combined.rule!.id)}: it differs only in a special space, an invisible character or the Unicode form of a letter.`;
    return { ...combined, reasonCodes: ["lookalike_text"], reason };
  }
  const unevaluable = rules
    .slice(0, MAX_REPORTED_RULES)
    .map((compiled) => ({ ruleIndex: compiled.index, message: describeUnevaluable(compiled, subject) }));
  const sentences = unevaluable.map(({ message }) => message);
  if (rules.length > MAX_REPORTED_RULES)
    sentences.push(`${counted(rules.length - MAX_REPORTED_RULES, "more rule")} could not be evaluated.`);
  if (!combined) {
    const reason = sentences.join(" ");
    return { ...rules[0]!.verdict, decision: "block", reasonCodes: ["condition_error"], reason, unevaluable };
  }
  const { reason_code = UNEVALUABLE_TEST } = combined.rule!;
  return {
    ...combined,
    reasonCodes: [...new Set([reason_code, UNEVALUABLE_TEST])],
    reason: [combined.reason, ...sentences].join(" "),
    unevaluable,
  };
}
