import type { Span } from "./types";

export const QUOTE = String.raw`\\{0,7}["']`;
const OPENING_QUOTE = /(\\{0,7})(["'`])/y;

/** Each level of JSON inside JSON doubles the backslashes. A quote that stays open ends with its line. */
export function quotedAt(text: string, at: number): Span | undefined {
  OPENING_QUOTE.lastIndex = at;
  const opening = OPENING_QUOTE.exec(text);
  if (!opening) return undefined;
  const [start, escapes] = [OPENING_QUOTE.lastIndex, opening[1]!.length];
  let [end, backslashes] = [start, 0];
  for (; end < text.length && text[end] !== "\n"; end++) {
    const isClosing = text[end] === opening[2] && backslashes % (2 * escapes + 2) === escapes;
    if (isClosing) return { start, end: end - escapes, kind: "SECRET" };
    backslashes = text[end] === "\\" ? backslashes + 1 : 0;
  }
  return { start, end, kind: "SECRET" };
}

const MULTILINE_QUOTE = /"""|'''|`(?=\r?\n)/y;

/** Like `quotedAt`, but also reads triple quotes and a template that starts with a line break. */
export function readStringLiteral(text: string, index: number): (Span & { quoteLength: number }) | undefined {
  MULTILINE_QUOTE.lastIndex = index;
  const quote = MULTILINE_QUOTE.exec(text)?.[0];
  const end = quote ? text.indexOf(quote, index + quote.length) : -1;
  const span: Span | undefined =
    quote && end !== -1 ? { start: index + quote.length, end, kind: "SECRET" } : quotedAt(text, index);
  return span && { ...span, quoteLength: span.start - index };
}
