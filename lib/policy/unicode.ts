import type { Subject } from "./policy";

/** The spellings of one text under which it is compared. */
export interface TextForms {
  /** `composeText(text)`. Texts with equal `composed` are the same text. */
  composed: string;
  /** `foldText(text)`. Texts with equal `folded` look the same, but a tool may tell them apart. */
  folded: string;
}

/** NFC maps these three to the ASCII characters K, ; and `, which have meanings that the originals lack. */
const ASCII_SINGLETONS = /[\u212a\u037e\u1fef]/g;
/** `normalize` takes quadratic time on a long run of combining marks. UAX #15 limits real text to 30. */
const NOT_COMPOSED = new RegExp(`(${ASCII_SINGLETONS.source}|\\p{M}{31,1000})`, "u");
const IGNORABLE = /\p{Default_Ignorable_Code_Point}/gu;
/** Every blank other than the ASCII ones. */
const SPECIAL_SPACE = /(?! )[\p{Z}\u0085\u2800]/u;
const SPACE_RUN = /[\p{Z}\u0085\u2800]+/gu;
/** Scripts and emoji need joiners and variation selectors, so those count only after an ASCII character. */
const INVISIBLE = new RegExp(
  String.raw`${SPECIAL_SPACE.source}|(?![\t\n\r])\p{Cc}|(?!(?<=[^\0-\x7f])[\p{Join_Control}\p{VS}])${IGNORABLE.source}`,
  "u",
);
/** The other emoji that are spelled with invisible characters. */
const KEYCAP_OR_FLAG = /[\d#*]\ufe0f\u20e3|\u{1f3f4}[\u{e0020}-\u{e007e}]{2,8}\u{e007f}/gu;
/** Below this length, computing the forms again costs less than caching them. */
const MIN_CACHED_LENGTH = 64;

export function isAscii(text: string): boolean {
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 0x7f) return false;
  return true;
}

/** NFC in linear time, except that non-ASCII text never becomes ASCII. */
export function composeText(text: string): string {
  if (isAscii(text)) return text;
  return text
    .split(NOT_COMPOSED)
    .map((part, index) => (index % 2 === 0 ? part.normalize() : part))
    .join("");
}

/** Composes `text`, removes invisible characters, and replaces a run with a special space by one space, or at an end by none. */
export function foldText(text: string): string {
  if (isAscii(text)) return text;
  const visible = text.replace(IGNORABLE, "").replace(ASCII_SINGLETONS, (character) => character.normalize());
  if (!SPECIAL_SPACE.test(visible)) return composeText(visible);
  return composeText(
    visible.replace(SPACE_RUN, (run, offset: number) => {
      if (!SPECIAL_SPACE.test(run)) return run;
      return offset === 0 || offset + run.length === visible.length ? "" : " ";
    }),
  );
}

const formsBySubject = new WeakMap<Subject, Map<string, TextForms | undefined>>();

function computeForms(text: string): TextForms | undefined {
  return isAscii(text) ? undefined : { composed: composeText(text), folded: foldText(text) };
}

/** Returns undefined for ASCII `text`, which is its own forms. A long text is scanned once per `subject`, not once per rule. */
export function getTextForms(text: string, subject: Subject | undefined): TextForms | undefined {
  if (text.length < MIN_CACHED_LENGTH || !subject) return computeForms(text);
  let cache = formsBySubject.get(subject);
  if (!cache) formsBySubject.set(subject, (cache = new Map()));
  if (!cache.has(text)) cache.set(text, computeForms(text));
  return cache.get(text);
}

/** Names the first character of `text` that is invisible or looks like a plain space: "a no-break space (U+00A0)". */
export function findInvisibleCharacter(text: string): string | undefined {
  const [character] = INVISIBLE.exec(text.replace(KEYCAP_OR_FLAG, "\ufffd")) ?? [];
  if (character === undefined) return undefined;
  const codePoint = `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
  if (character === "\u00a0" || character === "\u202f") return `a no-break space (${codePoint})`;
  return `${SPECIAL_SPACE.test(character) ? "a special space" : "an invisible character"} (${codePoint})`;
}
