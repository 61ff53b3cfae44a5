// A `value` in text whose object has a secret's `name` somewhere else in it: after the value, or some fields before.
import { kindNamed, NO_VALUE } from "./names";
import { QUOTE, quotedAt } from "./quotes";
import { spanAt } from "./spans";
import type { Span } from "./types";

/** How far from the value its name is sought, which bounds the work. */
const REACH = 200;
const SEPARATOR = String.raw`(?:${QUOTE})?[ \t]{0,40}(?:=>|[:=])\s{0,40}`;
const VALUE = new RegExp(String.raw`value${SEPARATOR}`, "gi");
const LABEL = new RegExp(String.raw`(?:name|key)${SEPARATOR}(?:${QUOTE})?([\w.-]{1,80}(?: key)?)`, "gi");
/** Where an object, an XML tag or an item of a YAML list starts or ends. */
const EDGE = /[{}<]|(?<!=)>|(?:\n|\\n)[ \t]{0,40}- /;
const UNQUOTED = /(?:(?!, ?["']|,? (?:name|key) ?[:=])[^\r\n{}[\\])*/iy;

export function findLabelled(text: string): Span[] {
  const spans: Span[] = [];
  VALUE.lastIndex = 0;
  for (let match; (match = VALUE.exec(text));) {
    const start = VALUE.lastIndex;
    const quoted = quotedAt(text, start);
    UNQUOTED.lastIndex = start;
    const value = quoted ?? spanAt(start, UNQUOTED.exec(text)![0].trimEnd().replace(/,$/, "").length, "SECRET");
    // What is in quotes may be JSON with pairs of its own.
    if (!quoted) VALUE.lastIndex = value.end;
    const before = text.slice(Math.max(0, match.index - REACH), match.index).split(EDGE);
    const [after] = text.slice(value.end, value.end + REACH).split(EDGE, 1);
    const isSecret = [...`${before.at(-1)} ${after}`.matchAll(LABEL)].some(([, name]) => kindNamed(name!) === "SECRET");
    if (isSecret && !NO_VALUE.test(text.slice(value.start, value.end))) spans.push(value);
  }
  return spans;
}
