import { type Matcher, RE2JS } from "re2js";
import { MAX_PATTERN_LENGTH } from "@/lib/policy/limits";
import type { Clock, Work } from "../work";
import { LITERAL } from "./tokens";
import type { Span, VaultPattern } from "./types";

export type Finder = (text: string) => Work<Span[]>;

/**
 * One search is linear, but a pattern such as `x.*z|x` reads to the end of the line again for each match. RE2 does not
 * tell how far it has read, so what is rationed is time: many times what a pattern that reads its text once needs.
 */
const FREE_MS = 500;
const MS_PER_CHARACTER = 0.01;

/** The search was given up, so nothing of the text may be shown. */
export class SlowPatternError extends Error {
  override readonly name = "SlowPatternError";
}

/** A sentence on what is wrong with an admin's pattern, or undefined. */
export function patternFault({ name, pattern }: VaultPattern): string | undefined {
  if (!/^[A-Z][A-Z\d_]{0,39}$/.test(name)) {
    return "The name must be 1 to 40 capital letters, digits or underscores, starting with a letter.";
  }
  if (name === LITERAL) return `The name ${LITERAL} is taken.`;
  if (pattern.length > MAX_PATTERN_LENGTH) return `The pattern is longer than ${MAX_PATTERN_LENGTH} characters.`;
  try {
    return RE2JS.compile(pattern).testExact("") ? "The pattern must not match empty text." : undefined;
  } catch (error) {
    return `The pattern is not an RE2 expression, which has no look-around or back-references (${(error as Error).message}).`;
  }
}

/** Finds whole matches; groups mean nothing special. Throws for a pattern that has a fault. */
export function compilePattern({ name, pattern }: VaultPattern, now: Clock): Finder {
  const fault = patternFault({ name, pattern });
  if (fault) throw new TypeError(`${name}: ${fault}`);
  const screen = RE2JS.compile(pattern, RE2JS.MULTILINE);
  const expression = RE2JS.compile(pattern, RE2JS.MULTILINE);
  // It would look through the rest of the text for the pattern's fixed words before every match.
  expression.re2().prefilter = null;
  let leftMs = FREE_MS;

  function find(matcher: Matcher): boolean {
    const startedAt = now();
    const isFound = matcher.find();
    leftMs -= now() - startedAt;
    if (leftMs >= 0) return isFound;
    throw new SlowPatternError(
      `The vault pattern ${name} is too slow on this text. Give its repeats a limit, such as .{0,100} for .*`,
    );
  }

  return function* (text) {
    leftMs += text.length * MS_PER_CHARACTER;
    const spans: Span[] = [];
    if (!find(screen.matcher(text))) return spans;
    for (const matcher = expression.matcher(text); find(matcher); yield) {
      if (matcher.end() > matcher.start()) spans.push({ start: matcher.start(), end: matcher.end(), kind: name });
    }
    return spans;
  };
}
