import { parseExactJson } from "./large-integers";
import type { Json } from "./value";

export const MAX_DEPTH = 64;
/** A value takes some 100 bytes of memory however short its text is, so a limit on bytes does not bound memory. */
export const MAX_VALUES = 200_000;

export class JsonError extends Error {
  override readonly name = "JsonError";
}

/** The text has more than `maxValues` values. */
export class JsonSizeError extends JsonError {}

interface ParseOptions {
  maxDepth?: number;
  maxValues?: number;
  /** Whether an integer that a double would change is parsed as a `bigint`. By default it is refused. */
  allowsLargeIntegers?: boolean;
  /** Called before any value is built. It may throw to refuse the text. */
  onValueCount?: (valueCount: number) => void;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });
const SURROGATE_ESCAPE = /\\u[dD][89a-fA-F]/;
const NUMBER = /[\d.eE+-]+/y;
const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const OPENING_BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const CLOSING_BRACKET = 0x5d;
const OPENING_BRACE = 0x7b;
const CLOSING_BRACE = 0x7d;

/** Bytes to text, refusing invalid UTF-8. A leading byte-order mark is dropped. */
export function decodeUtf8(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new JsonError("The text is not valid UTF-8.");
  }
}

/**
 * Parses JSON that every reader would understand alike, so that its hash names one meaning. Refuses repeated keys,
 * integers that a double would change, infinite numbers, lone surrogates, nesting past `maxDepth` and more than
 * `maxValues` values. Linear time.
 */
export function parseStrictJson(input: string | Uint8Array, options: ParseOptions = {}): Json {
  const { maxDepth = MAX_DEPTH, maxValues = MAX_VALUES, allowsLargeIntegers = false, onValueCount } = options;
  const text = typeof input === "string" ? input : decodeUtf8(input);
  try {
    if (typeof input === "string") requireWellFormed(text);
    const valueCount = scanJson(text, maxDepth, maxValues, allowsLargeIntegers);
    onValueCount?.(valueCount);
    return allowsLargeIntegers ? parseExactJson(text) : (JSON.parse(text) as Json);
  } catch (error) {
    throw error instanceof SyntaxError ? new JsonError(`This is not valid JSON: ${error.message}`) : error;
  }
}

/** Finds what JSON.parse would accept silently, and leaves the grammar to it. Returns the number of values. */
function scanJson(text: string, maxDepth: number, maxValues: number, allowsLargeIntegers: boolean): number {
  const mayHoldLoneSurrogate = SURROGATE_ESCAPE.test(text);
  const keysByDepth: (Set<string> | undefined)[] = [];
  let stringStart = 0;
  let stringEnd = 0;
  // The root, one value after each comma, and the first of each container that is not empty.
  let valueCount = 1;
  let followsOpening = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= SPACE) continue;
    const isOpening = code === OPENING_BRACE || code === OPENING_BRACKET;
    const isClosing = code === CLOSING_BRACE || code === CLOSING_BRACKET;
    if ((code === COMMA || (followsOpening && !isClosing)) && ++valueCount > maxValues) {
      throw new JsonSizeError(`The JSON has more than ${maxValues.toLocaleString("en")} values.`);
    }
    followsOpening = isOpening;
    if (code === QUOTE) {
      stringStart = at;
      at = stringEnd = closingQuote(text, at);
      if (mayHoldLoneSurrogate) requireWellFormed(stringBetween(text, stringStart, stringEnd));
    } else if (code === 0x3a /* : */ && keysByDepth.length > 0) {
      const key = stringBetween(text, stringStart, stringEnd);
      const keys = (keysByDepth[keysByDepth.length - 1] ??= new Set());
      if (keys.has(key)) throw new JsonError(`The key ${JSON.stringify(shortened(key))} appears twice in one object.`);
      keys.add(key);
      stringStart = stringEnd;
    } else if (isOpening) {
      if (keysByDepth.push(undefined) > maxDepth) throw new JsonError(`Nesting is deeper than ${maxDepth} levels.`);
    } else if (isClosing) {
      keysByDepth.pop();
    } else if (code >= 0x30 && code <= 0x39) {
      NUMBER.lastIndex = at;
      NUMBER.test(text);
      requireFaithful(text.slice(at, NUMBER.lastIndex), allowsLargeIntegers);
      at = NUMBER.lastIndex - 1;
    }
  }
  return valueCount;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  throw new SyntaxError(`the string at position ${opening} is never closed`);
}

function stringBetween(text: string, opening: number, closing: number): string {
  if (opening === closing) throw new SyntaxError(`a colon after position ${closing} follows no key`);
  const raw = text.slice(opening + 1, closing);
  return raw.includes("\\") ? (JSON.parse(`"${raw}"`) as string) : raw;
}

function requireWellFormed(text: string): void {
  if (!text.isWellFormed()) throw new JsonError("A string holds a lone surrogate, which has no UTF-8 form to hash.");
}

function requireFaithful(digits: string, allowsLargeIntegers: boolean): void {
  const value = Number(digits);
  if (!(value > Number.MAX_SAFE_INTEGER)) return;
  if (value === Infinity || (!allowsLargeIntegers && /^\d+$/.test(digits) && String(value) !== digits)) {
    throw new JsonError(`The number ${shortened(digits)} cannot be hashed faithfully. Send it as a string.`);
  }
}

function shortened(text: string): string {
  return text.length > 80 ? `${text.slice(0, 80).toWellFormed()}…` : text;
}
