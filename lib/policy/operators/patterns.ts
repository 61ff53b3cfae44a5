import { RE2JS } from "re2js";
import { compileGlob, globIncludes, globSample } from "../glob";
import { MAX_PATTERN_LENGTH } from "../limits";
import { refine, textUpTo } from "../source/shapes";
import { composeText, getTextForms, isAscii } from "../unicode";
import { anyOf, LOOKALIKE_TEXT, type Operator } from "./operator";

export const pattern = textUpTo(MAX_PATTERN_LENGTH);

type Matcher = (text: string) => boolean;

/**
 * Matches composed text against the composed pattern. If only another spelling matches, the test is unevaluable: a
 * combining mark or an invisible character then neither avoids a block nor satisfies an allow.
 */
function compileTextTest(value: string, compile: (pattern: string) => Matcher): ReturnType<Operator["compile"]> {
  const composedValue = composeText(value);
  const matches = compile(composedValue);
  const matchesAsWritten = composedValue === value ? undefined : compile(value);
  return (argument, subject) => {
    const text = String(argument);
    const forms = getTextForms(text, subject);
    if (!forms) return matches(text) || (matchesAsWritten?.(text) ? null : false);
    const { composed, folded } = forms;
    if (matches(composed)) return true;
    const matchesRaw = (matchesAsWritten || text !== composed) && (matchesAsWritten ?? matches)(text);
    return matchesRaw || (folded !== composed && matches(folded)) ? null : false;
  };
}

function compileExpression(expression: string): Matcher {
  let compiled: RE2JS | undefined;
  return (text) => (compiled ??= RE2JS.compile(expression, RE2JS.DOTALL)).testExact(text);
}

function findSyntaxError(expression: string): string | undefined {
  try {
    RE2JS.compile(expression);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

const glob: Operator<string> = {
  kind: "opaque",
  operand: pattern,
  label: "matches",
  invertedLabel: "does not match",
  words: anyOf,
  ...LOOKALIKE_TEXT,
  compile: (value) => compileTextTest(value, compileGlob),
  samples: (value) => ["x", ""].flatMap((filler) => globSample([value], filler) ?? []),
  includes: (wide, narrow) =>
    globIncludes(wide, narrow) && (isAscii(wide + narrow) || globIncludes(composeText(wide), composeText(narrow))),
};

const regex: Operator<string> = {
  kind: "opaque",
  operand: refine(pattern, (value, refuse) => {
    const error = findSyntaxError(value);
    return error ? refuse(`is not an RE2 expression, which has no look-around or back-references (${error})`) : value;
  }),
  label: "matches the expression",
  invertedLabel: "does not match the expression",
  words: (value) => `/${value}/`,
  ...LOOKALIKE_TEXT,
  // Composing can break the syntax, as with a combining mark after `\s`. Such an expression is used as written.
  compile: (value) =>
    compileTextTest(value, (expression) =>
      compileExpression(expression !== value && findSyntaxError(expression) ? value : expression),
    ),
  samples: (value) => [guessMatch(value)],
};

const CLASS_SAMPLES: Record<string, string> = { d: "1", s: " ", w: "x", S: "x", D: "x", W: "-", b: "" };
const ATOM = /(\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|[^])(?:([*?+])|\{(\d+)[,\d]*\})?\??/gu;

/** Often a match, by taking first alternatives and fewest repeats. A wrong guess only costs an example. */
function guessMatch(expression: string): string {
  const flat = expression.replace(/\(\?[a-z]+\)|(?<!\\)\|[^()]*|(?<!\\)\((?:\?:)?|^\^|(?<!\\)\$$/g, "");
  return flat.replace(ATOM, (_, atom: string, quantifier?: string, count?: string) => {
    let sample = atom === "." ? "x" : atom === ")" ? "" : atom;
    if (atom[0] === "\\") sample = CLASS_SAMPLES[atom.slice(1)] ?? atom.slice(1);
    else if (atom[0] === "[")
      sample = atom[1] === "^" ? "x" : guessMatch(atom.slice(1, atom[1] === "\\" ? 3 : 2).replace("[", "\\["));
    return sample.repeat(quantifier === "*" || quantifier === "?" ? 0 : Math.min(Number(count ?? 1), 1000));
  });
}

export const patternOperators = { glob, regex };
