import { sha256Hex } from "#sha256";
import { configure } from "safe-stable-stringify";

export const DIGEST_PATTERN = /^sha256:[0-9a-f]{64}$/;

// RFC 8785 is JSON.stringify with keys sorted by code unit. A test holds this equal to the slower `canonicalize`.
const stringifySorted = configure({ strict: true, bigint: true, circularValue: TypeError });
/** JSON.stringify escapes a surrogate only when it is alone. */
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;

/** The RFC 8785 form of a JSON value. Members that are `undefined` are left out, and a `bigint` keeps its digits. */
export function canonicalJson(value: unknown): string {
  const text = stringifySorted(value);
  if (text === undefined) throw new TypeError("Only JSON values have a canonical form.");
  if (text.includes("\\ud") && LONE_SURROGATE.test(text))
    throw new TypeError("A lone surrogate has no canonical form.");
  return text;
}

/** As JSON.stringify, with U+FFFD for each lone surrogate, so that what is read back has a canonical form. */
export function wellFormedJson(value: unknown): string {
  const text = JSON.stringify(value) ?? "null";
  // Escaped backslashes are matched too, so that the `u` after one is not taken for an escape.
  return text.includes("\\ud") ? text.replace(/(\\\\)|\\ud[89a-f]../g, (_, kept?: string) => kept ?? "\ufffd") : text;
}

/** `sha256:` and the hex digest of the bytes, or of a text's UTF-8 bytes. */
export function digestOfBytes(data: string | Uint8Array): string {
  return `sha256:${sha256Hex(data)}`;
}

export function digestOfJson(value: unknown): string {
  return digestOfBytes(canonicalJson(value));
}
