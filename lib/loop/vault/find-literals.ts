// The literals in an expression of source code, such as the default in `password: string = "…"`.
import { kindNamed } from "./names";
import { readStringLiteral } from "./quotes";
import { spanAt } from "./spans";
import type { Span } from "./types";

/** An expression with brackets that stay open for longer is not read as code. */
const MAX_EXPRESSION_LENGTH = 1000;
/** A lifetime, a quote, a bracket, a separator, a line break that no operator continues, a long number or a name. */
const TOKEN =
  /[&<]'\w+|\\{0,7}["'`]|(?:=>|\)) ?\{|[()[\]{},;]|(?<![=+|?\\] ?\r?)(?:\n|\\n)(?! {1,80}(?:\|\||\?\??|[:+]) )|\b\d{4,}\b|\b(?<name>[A-Za-z_]\w*)(?= ?[=:])/g;
/** The text before the argument of a call or an index that looks a value up. */
const LOOKUP =
  /(?:\b(?:[gG]et\w*|\w*[eE]nv|var|fetch|header|input|prompt|question|\w*(?:Form|Query)Value)\(|[\w)\]]\[)$/;
const MAX_LOOKUP_LENGTH = 40;
/** A prompt, or the name of an environment variable or a field. */
const LOOKUP_KEY =
  /^(?:[A-Za-z ]*: ?|[A-Z]+(?:_[A-Z]+)+|(?:[a-z]+_)?(?:password|token|secret|host)|[Aa]uthorization|PASSWORD|TOKEN|SECRET|HOST)$/;
/** An encoding or a delimiter. */
const FORMAT = /^(?:hex|base64(?:url)?|utf-?8|ascii|(?:[ -/:-@]|\\+[nrt]){0,2})$/;

/**
 * Returns the literals of the expression at `startIndex`, or undefined if it does not end. `end` is the index of the
 * first secret's name in the expression, whose value need not be a literal, or else of the expression's end.
 */
export function findLiterals(text: string, startIndex: number): { values: Span[]; end: number } | undefined {
  const source = text.slice(startIndex, startIndex + MAX_EXPRESSION_LENGTH);
  const values: Span[] = [];
  let depth = 0;
  const names: RegExpExecArray[] = [];
  const createResult = (endIndex: number): { values: Span[]; end: number } => {
    const secretName = names.find(([name]) => kindNamed(name) === "SECRET");
    return { values, end: secretName ? startIndex + secretName.index : endIndex };
  };
  // After `=`, the value may start on the next line.
  TOKEN.lastIndex = text[startIndex - 1] === "=" ? /^(?:\s|\\[nr])*/.exec(source)![0].length : 0;
  for (let match; (match = TOKEN.exec(source));) {
    const [token] = match;
    const index = startIndex + match.index;
    const literal = readStringLiteral(text, index);
    if (literal) {
      if (!isKeyOrFormat(text, index, literal)) values.push(literal);
      TOKEN.lastIndex = literal.end + literal.quoteLength - startIndex;
    } else if (match.groups?.name) names.push(match);
    else if (/^\d/.test(token)) values.push(spanAt(index, token.length, "SECRET"));
    else if ("([{".includes(token)) depth++;
    // A function's body is no part of the value.
    else if (token.endsWith("{") || (/^(?:[)\]},;\n]|\\n)$/.test(token) && depth === 0)) {
      return createResult(index);
    } else if (")]}".includes(token)) depth--;
  }
  return depth === 0 && source.length < MAX_EXPRESSION_LENGTH ? createResult(text.length) : undefined;
}

function isKeyOrFormat(text: string, quoteIndex: number, { start, end }: Span): boolean {
  const content = text.slice(start, end);
  const before = text.slice(Math.max(0, quoteIndex - MAX_LOOKUP_LENGTH), quoteIndex);
  return (before.endsWith("(") && FORMAT.test(content)) || (LOOKUP.test(before) && LOOKUP_KEY.test(content));
}
