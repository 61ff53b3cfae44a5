import type { Json } from "@/lib/json/value";
import type { Subject } from "../policy";
import type { Shape } from "../source/shapes";
import { quoted, series } from "../text";

/** `null` is unevaluable. */
export type Truth = boolean | null;
export type Scalar = string | number | boolean;
export type Operand = string | string[] | undefined;

/** Everything about one operator. Modifiers and missing arguments are handled around it, in `condition.ts`. */
export interface Operator<Value extends Operand = Operand> {
  /** Reads and normalises the rule's `value`. Left out where the operator takes none. */
  operand?: Shape<Value>;
  /** For forms and editors: "is at most". */
  label: string;
  /** The same, inverted: "is not at most". */
  invertedLabel: string;
  /** The operand in a sentence, after the label. */
  words(value: Value): string;
  /** What the argument must be for the test to be evaluable: "a number". */
  expects: string;
  /** Why the test is unevaluable on a text, to follow "the argument". It enters the log, so it must not quote `argument`. */
  describeCause?(argument: string, value: Value, subject: Subject): string | undefined;
  /** `subject` is the whole request, for an operator whose parsing depends on its capability or context. */
  compile(value: Value): (argument: Scalar, subject?: Subject) => Truth;
  /**
   * For analysis. `text` tests depend only on which of their listed texts the argument is, `order` tests only on
   * its place among their bounds, and `presence` tests on nothing else, so these can be reasoned about exactly.
   */
  kind: "presence" | "text" | "order" | "opaque";
  /** Set if the test has no definite result on a scalar only where that is a look-alike of the rule's value. */
  comparesText?: true;
  /** Set if the result depends on `subject`, so that analysis proves nothing from one argument value. */
  readsSubject?: true;
  /** Whether a test with several lists joined is false only where the test with each of them is. */
  joinable?: true;
  /** For analysis: arguments worth trying, on both sides of the test. */
  samples?(value: Value): Json[];
  /** For analysis: true only if the test with `wide` holds wherever the test with `narrow` does. */
  includes?(wide: Value, narrow: Value): boolean;
}

/** Shared by the operators that compare text, which are unevaluable on a single value only if it is a look-alike. */
export const LOOKALIKE_TEXT = {
  expects: "a single value",
  comparesText: true,
  describeCause: () =>
    "differs from the rule's value only in a special space, an invisible character or the Unicode form of a letter",
} satisfies Partial<Operator>;

export function anyOf(values: string | readonly string[]): string {
  return series([values].flat().map(quoted), "or");
}

/** Many rules test the same argument in turn. */
export function keepingLast<Parsed>(parse: (text: string) => Parsed): (text: string) => Parsed {
  let last: { text: string; parsed: Parsed } | undefined;
  return (text) => (last?.text === text ? last : (last = { text, parsed: parse(text) })).parsed;
}

/** A test on what `parse` makes of a text; anything that it cannot parse is unevaluable. */
export function parsing<Parsed>(
  parse: (text: string, subject?: Subject) => Parsed | undefined,
  test: (parsed: Parsed, subject?: Subject) => Truth,
): (argument: Scalar, subject?: Subject) => Truth {
  return (argument, subject) => {
    const parsed = typeof argument === "string" ? parse(argument, subject) : undefined;
    return parsed === undefined ? null : test(parsed, subject);
  };
}
