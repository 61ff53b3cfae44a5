import { listOf } from "../source/collections";
import { refine, text } from "../source/shapes";
import { composeText, foldText, getTextForms, isAscii } from "../unicode";
import { anyOf, LOOKALIKE_TEXT, type Operator } from "./operator";

/** An unquoted `1.10`, `022` or `True` could mean the text or the value, and the two match different arguments. */
const exactText = refine(text, (typed, refuse, node) =>
  node.kind === "scalar" && String(node.value) !== typed
    ? refuse(`is compared as text, and ${typed} could mean "${typed}" or "${node.value}": quote this value`)
    : typed,
);

function presence(expected: boolean): Operator<undefined> {
  const [label, invertedLabel] = expected ? ["is present", "is absent"] : ["is absent", "is present"];
  return { kind: "presence", label, invertedLabel, words: () => "", expects: "a value", compile: () => () => expected };
}

function compileMembership(values: string[]): (text: string) => boolean {
  const [only] = values;
  if (values.length === 1) return (text) => text === only;
  const members = new Set(values);
  return (text) => members.has(text);
}

function equality<Value extends string | string[]>(
  expected: boolean,
  operand: Operator<Value>["operand"],
  [yes, no]: [string, string],
): Operator<Value> {
  return {
    kind: "text",
    operand,
    label: expected ? yes : no,
    invertedLabel: expected ? no : yes,
    words: anyOf,
    ...LOOKALIKE_TEXT,
    compile(value) {
      const values: string[] = [value].flat();
      const isListed = compileMembership(values.map(composeText));
      const isLookalike = values.every(isAscii) ? undefined : compileMembership(values.map(foldText));
      return (argument, subject) => {
        const text = String(argument);
        if (isListed(text)) return expected;
        const forms = typeof argument === "string" ? getTextForms(text, subject) : undefined;
        if (!forms) return isLookalike?.(text) ? null : !expected;
        if (isListed(forms.composed)) return expected;
        return (isLookalike ?? isListed)(forms.folded) ? null : !expected;
      };
    },
  };
}

const texts = listOf(exactText, { least: 1 });

export const equalityOperators = {
  present: presence(true),
  absent: presence(false),
  eq: equality(true, exactText, ["is", "is not"]),
  ne: equality(false, exactText, ["is", "is not"]),
  in: equality(true, texts, ["is one of", "is none of"]),
  nin: equality(false, texts, ["is one of", "is none of"]),
};
