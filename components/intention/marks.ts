// Splits untrusted text so that nothing in it can hide, reorder its neighbours or pass for something else.
import { MASK } from "@/lib/approval/secrets";
import { counted } from "@/lib/policy/text";

export type Segment =
  | { kind: "plain" | "foreign" | "newline" | "tab" | "masked"; text: string }
  | { kind: Deception; text: string; label: string };

export type Deception = "invisible" | "look-alike" | "whitespace";

const UNSEEN = String.raw`\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc`;
/** Runs are bounded, so that one segment is always cheap to draw. */
const TOKEN = new RegExp(
  [
    String.raw`(?<gap>[ \t\n]{24,}|(?:\n[ \t]{0,23}){4,})`,
    String.raw`(?<plain>(?:[!-~]| (?![ \t\n]{23})){1,1000})`,
    `(?<masked>${MASK})`,
    String.raw`(?<layout>[\n\t])`,
    String.raw`(?<unseen>[${UNSEEN}])\k<unseen>{0,9999}`,
    String.raw`[^!-~${UNSEEN}]{1,100}`,
  ].join("|"),
  "gu",
);

const NAMES: Record<string, string> = {
  "\0": "null",
  "\b": "backspace",
  "\r": "carriage return",
  "\u001b": "escape",
  "\u00a0": "no-break space",
  "\u00ad": "soft hyphen",
  "\u200b": "zero-width space",
  "\u200c": "zero-width non-joiner",
  "\u200d": "zero-width joiner",
  "\u200e": "left-to-right mark",
  "\u200f": "right-to-left mark",
  "\u202a": "left-to-right embedding",
  "\u202b": "right-to-left embedding",
  "\u202c": "end of direction change",
  "\u202d": "left-to-right override",
  "\u202e": "right-to-left override",
  "\u2066": "left-to-right isolate",
  "\u2067": "right-to-left isolate",
  "\u2069": "end of isolate",
  "\ufeff": "byte order mark",
};

/** Cyrillic, Greek and Latin letters, then punctuation, that are commonly taken for ASCII. */
const TWINS = /[аеорсухіјѕһӏԁԛԝАВЕКМНОРСТУХІЈЅονικαρυΑΒΕΖΗΙΚΜΝΟΡΤΥΧıȷɑɡɩǀ\p{Pd}‚‛′⁄∕−∗∣∶։׃꞉。\p{Nd}]/u;
const NEAR_LATIN = /[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}\p{sc=Cherokee}\p{sc=Coptic}\p{sc=Lisu}]/u;
/** A combining mark on an ASCII letter, or a pile of them that could cover the lines around it. */
const STRAY_MARKS = /^\p{M}|\p{M}{4}/u;

/** Models write these in most sentences. Flagging them would teach reviewers to ignore the flag. */
const TYPOGRAPHY = /^[‘’“”—…]+$/;

function passesForAscii(character: string): boolean {
  return TWINS.test(character) || /^[!-~]+$/.test(character.normalize("NFKC"));
}

function isLookAlike(run: string, neighbours: string): boolean {
  if (TYPOGRAPHY.test(run)) return false;
  return STRAY_MARKS.test(run) || (NEAR_LATIN.test(run) && /[a-z]/i.test(neighbours)) || [...run].every(passesForAscii);
}

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
}

function describeGap(gap: string): string {
  return Object.entries({ space: " ", tab: "\t", "line break": "\n" })
    .map(([name, character]) => ({ name, count: gap.length - gap.replaceAll(character, "").length }))
    .filter(({ count }) => count > 0)
    .map(({ name, count }) => counted(count, name))
    .join(", ");
}

function describeUnseen(character: string, count: number): string {
  return [codePoint(character), NAMES[character], count > 1 && `× ${count.toLocaleString("en")}`]
    .filter(Boolean)
    .join(" ");
}

/**
 * The segments' texts add up to the input. Whatever is not ASCII is at least `foreign`, so a look-alike that
 * the lists above miss is still set apart.
 */
export function* segmentsOf(source: string): Generator<Segment> {
  for (const { 0: text, index, groups } of source.matchAll(TOKEN)) {
    const { gap, plain, masked, layout, unseen } = groups!;
    if (plain) yield { kind: "plain", text };
    else if (masked) yield { kind: "masked", text };
    else if (gap) yield { kind: "whitespace", text, label: describeGap(gap) };
    else if (layout) yield { kind: layout === "\n" ? "newline" : "tab", text };
    else if (unseen) yield { kind: "invisible", text, label: describeUnseen(unseen, text.length / unseen.length) };
    else if (isLookAlike(text, source.charAt(index - 1) + source.charAt(index + text.length))) {
      yield { kind: "look-alike", text, label: [...text].map(codePoint).join(" ") };
    } else yield { kind: "foreign", text };
  }
}

const MARK_COST = 20;

/** As many segments as the budget pays for, and how many UTF-16 units are left. A gap of any length costs one mark. */
export function excerptOf(source: string, budget: number): { segments: Segment[]; remaining: number } {
  const segments: Segment[] = [];
  let remaining = source.length;
  let spent = 0;
  for (const segment of segmentsOf(source)) {
    if (spent >= budget) break;
    segments.push(segment);
    remaining -= segment.text.length;
    if (segment.kind !== "plain") spent += MARK_COST;
    if (segment.kind !== "whitespace" && segment.kind !== "invisible") spent += segment.text.length;
  }
  return { segments, remaining };
}
