// An integer whose digits a double would change, such as a 64-bit id, is a `bigint`. Every other number is a `number`.
import type { Json } from "./value";

/** With this request header set to `exact`, the agent API accepts large integers. */
export const LARGE_INTEGERS_HEADER = "countersign-large-integers";

const INTEGER_LITERAL = /^(-?\d+)(?:\.0+)?$/;
const SIXTEEN_DIGITS = /\d{16}/;

/** False only if `text` has no large integer. */
export function mayContainLargeInteger(text: string): boolean {
  return SIXTEEN_DIGITS.test(text);
}

/** The value of a JSON number literal that is a large integer, or undefined for any other literal. */
export function parseLargeInteger(literal: string): bigint | undefined {
  const value = Number(literal);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER || !Number.isFinite(value)) return undefined;
  const digits = INTEGER_LITERAL.exec(literal)?.[1];
  return digits === undefined || digits === String(value) ? undefined : BigInt(digits);
}

function reviveLargeInteger(_key: string, value: unknown, context?: { source?: string }): unknown {
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (context?.source === undefined) throw new RangeError("This browser cannot parse a large integer exactly.");
  return parseLargeInteger(context.source) ?? value;
}

/** `JSON.parse` that keeps large integers exact. Use it for any text that may hold a request's arguments. */
export function parseExactJson(text: string): Json {
  return JSON.parse(text, mayContainLargeInteger(text) ? reviveLargeInteger : undefined) as Json;
}

/** `JSON.stringify` that writes a `bigint` as its digits. */
export function stringifyExactJson(value: unknown, indent?: number): string {
  const replacer = (_key: string, item: unknown): unknown =>
    typeof item === "bigint" ? JSON.rawJSON(String(item)) : item;
  return JSON.stringify(value, replacer, indent);
}
