import type { Span } from "./types";

export function spanAt(start: number, length: number, kind: string): Span {
  return { start, end: start + length, kind };
}

export function spansOf(text: string, expression: RegExp, kind: string): Span[] {
  return Array.from(text.matchAll(expression), (match) => spanAt(match.index, match[0].length, kind));
}

/** In order. Spans that overlap become one, of the longest one's kind, so that no end of either shows. */
export function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  let longest = 0;
  for (const { start, end, kind } of spans.toSorted((left, right) => left.start - right.start)) {
    const last = result.at(-1);
    if (!last || start >= last.end) {
      result.push({ start, end, kind });
      longest = end - start;
      continue;
    }
    last.end = Math.max(last.end, end);
    if (end - start > longest) [last.kind, longest] = [kind, end - start];
  }
  return result;
}

/** Where a global expression next matches, or the end of the text. */
export function nextIndex(text: string, expression: RegExp, from: number): number {
  expression.lastIndex = from;
  return expression.exec(text)?.index ?? text.length;
}
