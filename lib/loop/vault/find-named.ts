// Values that follow a telling name in text: settings, query strings, headers, YAML, XML, and JSON inside a string.
// The search goes on from the end of each value, so no text is read twice.
import { createCodeDetector } from "./code-lines";
import { canBeHost } from "./find-hosts";
import { findLiterals } from "./find-literals";
import { type FieldKind, isNoPlainWord, kindNamed, NO_VALUE } from "./names";
import { QUOTE, quotedAt, readStringLiteral } from "./quotes";
import { secretDataKeys } from "./secret-data";
import { isCodeAfter, isTypeName } from "./source-code";
import { nextIndex, spanAt } from "./spans";
import type { Span } from "./types";

/** A name and its separator. The name may also be the first half of a `name`, `value` pair. */
const NAME = new RegExp(
  String.raw`(?<![\w.-])([\w.-]+(?: key)?)(${QUOTE})?(?:[,\s]{1,40}(?:${QUOTE})?value(${QUOTE})?)?[ \t]{0,40}(=>|:=|%3D|[=:>])[ \t]*`,
  "gi",
);
const WORD_END = /\s|\\[nr]|[;&,][\w.-]{1,40}=|\\{0,7}["'][,}\]]/g;
const LINE_END = /[\r\n]/g;
/** The end of the line, also inside JSON, or the next setting on it. */
const SETTING_END = /[\r\n]|\\[nr]|[;&, \t][\w.-]{1,40}=|\\{0,7}["'][,}\]]/g;
const SETTING_START = /(?<=(?:^|\n|\\n|\\(?=n)|["';])[ \t-]{0,40}(?:(?:export|set|ENV) )?)/y;
const SCALAR_END = /[\s,}\]\\]/g;
const SPACE_END = /\S/g;
const TAG_START = /</g;
const CDATA = "<![CDATA[";
const CDATA_END = /\]\]>/g;
/** A firewall's or a test run's count of what passed, in JSON or as `pfctl` prints it. */
const PASS_COUNT = /pass(?:\\{0,7}": ?[\d{]|: +\[)/iy;
const SCHEME = /(?:Bearer|Basic|Token|Digest) +/iy;
const BLOCK_START = /([|>][+-]? {0,40})?(#[^\r\n]{0,200})?\r?\n/y;
const BLOCK_LINE = /([ \t]*)(- )?(?:[\w.-]{1,80}:(?: +|(?=[\r\n])))?([^\r\n]*)\r?\n?/y;
const IN_BRACKETS = /[[\]{}]|\\{0,7}["']|[\w.+-]+/g;
const KEY_END = /\\{0,7}["']? ?:/y;
const WORD = /^(\\{0,7}["']|)([\w.-]+)(?!:\/\/|[\w@.-])( +[a-z])?/i;
const BARE_HOST = /^[\w.-]{1,253}(?=(?::\d{1,5})?$)/;

export function findNamed(text: string): Span[] {
  const spans: Span[] = [];
  const secretData = secretDataKeys(text);
  const isNearCode = createCodeDetector(text);
  let settingEnd = 0;
  NAME.lastIndex = 0;
  for (let match; (match = NAME.exec(text));) {
    // The `n` of an escaped line end is no part of the name after it.
    const named = kindNamed(match[1]!) ?? (text[match.index - 1] === "\\" ? kindNamed(match[1]!.slice(1)) : undefined);
    const kind = secretData.has(match.index) ? "SECRET" : named;
    if (!kind || kind === "VERSION" || (match[4] === ">" && !isElementStart(text, match))) continue;
    const code = readCodeAfter(text, match, isNearCode(match.index));
    if (code) {
      for (const { start, end } of code.values) {
        const length = namedLength(text.slice(start, end), kind);
        if (length > 0) spans.push(spanAt(start, length, kind));
      }
      // A host's name hides fewer literals than a secret's name further on in the expression would.
      if (kind === "SECRET") NAME.lastIndex = Math.max(NAME.lastIndex, code.end);
      continue;
    }
    if (kind !== "SECRET") {
      spans.push(...wordAfter(text, match, kind));
      continue;
    }
    if (matchAt(PASS_COUNT, text, match.index)) continue;
    const { values, end } = secretsAfter(text, match);
    for (const value of values) if (isValue(text, value)) spans.push(value);
    NAME.lastIndex = Math.max(NAME.lastIndex, end);
    if (end <= settingEnd || !values[0] || !mayHaveMoreWords(text, match, values[0])) continue;
    settingEnd = nextIndex(text, SETTING_END, end);
    const { start } = values[0];
    const length = text.slice(start, settingEnd).trimEnd().length;
    if (start + length > end) spans.push(spanAt(start, length, "SECRET"));
  }
  return spans;
}

/** Whether the name is an XML element's, unlike the type argument in `Vec<Token>`. */
function isElementStart(text: string, { 0: opening, 1: name, index }: RegExpExecArray): boolean {
  if (text[index - 1] !== "<") return false;
  if (!/[A-Za-z]/.test(text.charAt(index - 2))) return true;
  const contentIndex = index + opening.trimEnd().length;
  return (
    !/^[>,;()\s]?$/.test(text.charAt(contentIndex)) ||
    text.startsWith(`</${name}`, nextIndex(text, TAG_START, contentIndex))
  );
}

function readCodeAfter(
  text: string,
  { 0: whole, 1: name = "", index }: RegExpExecArray,
  isNearCode: boolean,
): Found | undefined {
  const separator = whole.slice(name.length);
  if (!/^\s*(?::=|[=:])\s*$/.test(separator)) return undefined;
  return isCodeAfter(text, { name, nameIndex: index, separator, isNearCode })
    ? findLiterals(text, index + whole.length)
    : undefined;
}

/** A type that is not in quotes, as in `{ user: string }` or a schema's `type: string`, is no value either. */
function isValue(text: string, { start, end }: Span): boolean {
  const value = text.slice(start, end);
  const isType = isTypeName(value) && text.slice(start - 2, start) === ": " && !/^ \w/.test(text.slice(end, end + 2));
  return !NO_VALUE.test(value) && !isType;
}

/** As in `PASSWORD=two words`. In a sentence, a flag or a URL, a word such as `hunter2` is the whole value. */
function mayHaveMoreWords(text: string, match: RegExpExecArray, { start, end }: Span): boolean {
  if (match[4] !== "=" || start !== match.index + match[0].length) return false;
  if (match[1]!.startsWith("-") || /[?&]/.test(text.charAt(match.index - 1))) return false;
  if (!/^[,.)]*[ \t]/.test(text.slice(end, end + 5))) return false;
  const word = text.slice(start, end);
  return matchAt(SETTING_START, text, match.index) !== null || !(isNoPlainWord(word) || NO_VALUE.test(word));
}

/** How much of a value, from its start, is what its name announces. */
export function namedLength(value: string, kind: FieldKind): number {
  if (!kind || kind === "VERSION") return 0;
  if (kind === "SECRET") return NO_VALUE.test(value) ? 0 : value.length;
  if (kind === "MAC_ADDRESS") return /^[\da-f]{12}$/i.test(value) ? value.length : 0;
  const host = BARE_HOST.exec(value)?.[0] ?? "";
  return !NO_VALUE.test(host) && (canBeHost(host) || /^\d+[a-z][\w-]*$/i.test(host)) ? host.length : 0;
}

function wordAfter(text: string, match: RegExpExecArray, kind: "HOSTNAME" | "MAC_ADDRESS"): Span[] {
  const from = match.index + match[0].length;
  const [, quote, word, after] = WORD.exec(text.slice(from, from + 270)) ?? [];
  if (word === undefined) return [];
  const isAlone = indentAt(text, match.index) !== undefined && !after;
  // In a sentence, the word after "server:" is seldom a host.
  if (match[4] === ":" && !quote && !isAlone && !/\d/.test(word)) return [];
  const length = namedLength(word.replace(/\.$/, ""), kind);
  return length > 0 ? [spanAt(from + quote!.length, length, kind)] : [];
}

interface Found {
  values: Span[];
  end: number;
}

function secretsAfter(text: string, match: RegExpExecArray): Found {
  const from = match.index + match[0].length;
  const one = (value: Span): Found => ({ values: [value], end: value.end });
  if (text.startsWith(CDATA, from)) return one(secret(from + CDATA.length, nextIndex(text, CDATA_END, from)));
  if (match[4] === ">") return one(secret(from, nextIndex(text, TAG_START, from)));
  const isJson = match[4] === ":" && Boolean(match[2] ?? match[3]);
  const start = isJson ? nextIndex(text, SPACE_END, from) : from;
  if (text[start] === "{" || text[start] === "[") return inBrackets(text, start);
  if (isJson) return one(quotedAt(text, start) ?? secret(start, nextIndex(text, SCALAR_END, start)));

  const literal = readStringLiteral(text, start);
  if (literal) return one(literal);

  const indent = indentAt(text, match.index);
  const block = matchAt(BLOCK_START, text, start);
  if (indent !== undefined && block) {
    const [opening, style = "", comment = ""] = block;
    const { values, end } = inBlock(text, start + opening.length, indent);
    // What looks like a comment may be the value, or an earlier one.
    return { values: [...values, spanAt(start + style.length, comment.length, "SECRET")], end };
  }
  const word = valueAt(text, matchAt(SCHEME, text, start) ? SCHEME.lastIndex : start);
  const isWholeLine = indent !== undefined && /:|[ \t]=/.test(match[0]);
  if (!isWholeLine) return one(word);
  const end = nextIndex(text, LINE_END, start);
  const line = secret(word.start, word.start + text.slice(word.start, end).trimEnd().length);
  return { values: isNoPlainWord(text.slice(word.start, word.end)) ? [line, word] : [line], end };
}

/** What is in the quotes at this place, or else the word there, without the punctuation after it. */
export function valueAt(text: string, start: number): Span {
  const quoted = quotedAt(text, start);
  if (quoted) return quoted;
  let end = nextIndex(text, WORD_END, start);
  while (end > start && `,;.)]}"'\\`.includes(text[end - 1]!)) end--;
  return secret(start, end);
}

/** Every value of a list or object, but not its keys. */
function inBrackets(text: string, start: number): Found {
  const values: Span[] = [];
  let depth = 0;
  IN_BRACKETS.lastIndex = start;
  for (let match; (match = IN_BRACKETS.exec(text));) {
    if (/^[[\]{}]/.test(match[0])) {
      depth += "[{".includes(match[0]) ? 1 : -1;
      if (depth === 0) return { values, end: match.index };
      continue;
    }
    const quoted = quotedAt(text, match.index);
    const value = quoted ?? spanAt(match.index, match[0].length, "SECRET");
    if (!matchAt(KEY_END, text, value.end)) values.push(value);
    if (quoted) IN_BRACKETS.lastIndex = quoted.end + match[0].length;
  }
  return { values, end: text.length };
}

/** Every value on the lines that are indented under a YAML key. */
function inBlock(text: string, start: number, indent: number): Found {
  const values: Span[] = [];
  let end = start;
  while (end < text.length) {
    const [line, spaces, dash, value] = matchAt(BLOCK_LINE, text, end)!;
    const isInside = spaces!.length + (dash ? 1 : 0) > indent;
    if (!isInside && /^[^#]/.test(line.trim())) break;
    const at = end + line.lastIndexOf(value!);
    if (isInside) values.push(quotedAt(text, at) ?? spanAt(at, value!.trimEnd().length, "SECRET"));
    end += line.length;
  }
  return { values, end };
}

/** Undefined unless the name is the first thing on its line. */
function indentAt(text: string, index: number): number | undefined {
  let start = index;
  while (start > 0 && " \t-".includes(text[start - 1]!)) start--;
  return start === 0 || text[start - 1] === "\n" ? index - start : undefined;
}

function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}

function secret(start: number, end: number): Span {
  return { start, end, kind: "SECRET" };
}
