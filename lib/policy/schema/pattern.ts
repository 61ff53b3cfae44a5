import { RE2JS } from "re2js";

const TOKEN = /\\[^]|\[(?:\\[^]|[^\]\\])*\]|[^]/g;
const UNICODE_PROPERTY = /(\\[pP])\{(?:(?:Script|sc|General_Category|gc)=)?(\w+)\}|\\[^]/g;
const CATEGORY_ALIASES = new Map(
  Object.entries({
    Letter: "L",
    Lowercase_Letter: "Ll",
    Uppercase_Letter: "Lu",
    Mark: "M",
    Number: "N",
    Decimal_Number: "Nd",
    digit: "Nd",
    Punctuation: "P",
    Symbol: "S",
    Separator: "Z",
    Control: "Cc",
  }),
);

/** The pieces of an expression that lie outside every group, with each group as one piece. */
function topLevel(pattern: string): string[] {
  const pieces: string[] = [];
  let depth = 0;
  for (const token of pattern.match(TOKEN) ?? []) {
    if (depth === 0) pieces.push(token);
    else pieces[pieces.length - 1] += token;
    depth += Number(token === "(") - Number(token === ")");
  }
  return pieces;
}

/** Rewrites what RE2 spells or reads differently: Unicode property names, and the line terminators that `.` excludes. */
function translate(pattern: string): string {
  const withDots = pattern.replace(TOKEN, (token) => (token === "." ? String.raw`[^\n\r\u2028\u2029]` : token));
  const withProperties = withDots.replace(UNICODE_PROPERTY, (token, prefix?: string, name?: string) =>
    name === undefined ? token : `${prefix}{${CATEGORY_ALIASES.get(name) ?? name}}`,
  );
  return RE2JS.translateRegExp(withProperties);
}

function compile(pattern: string): RE2JS {
  try {
    return RE2JS.compile(translate(pattern), /\(\?<[=!]/.test(pattern) ? RE2JS.LOOKBEHINDS : 0);
  } catch (error) {
    throw new Error(`needs a pattern that RE2 can match in linear time (${(error as Error).message})`);
  }
}

/**
 * A JSON Schema `pattern`, run in linear time. RE2 has no look-ahead, but one directly after `^`, as schema
 * generators write for e-mail addresses and host names, is just one more expression that starts there.
 */
export function compileSchemaPattern(pattern: string): (text: string) => boolean {
  const [anchor, ...pieces] = topLevel(pattern);
  const count = [...pieces, ""].findIndex((piece) => !/^\(\?[=!]/.test(piece));
  if (anchor !== "^" || count === 0 || pieces.includes("|")) {
    const expression = compile(pattern);
    return (text) => expression.test(text);
  }
  const demands = [...pieces.slice(0, count), `(?=${pieces.slice(count).join("")})`].map((group) => ({
    expected: group[2] === "=",
    expression: compile(`^(?:${group.slice(3)}`),
  }));
  return (text) => demands.every(({ expected, expression }) => expression.test(text) === expected);
}
