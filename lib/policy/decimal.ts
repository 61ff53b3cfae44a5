import type { Json } from "@/lib/json/value";

const PLAIN_DECIMAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

/** A number, or a text that every reader takes for the same number: no exponent, separator or leading zero. */
export function isNumeric(value: Json): value is number | string {
  return typeof value === "number" || (typeof value === "string" && PLAIN_DECIMAL.test(value));
}

/** The one shortest spelling of a numeric value without an exponent. */
export function plainDecimal(value: number | string): string {
  const [mantissa = "", exponent = "0"] = String(value).split("e");
  const [whole = "", fraction = ""] = mantissa.replace("-", "").split(".");
  const point = whole.length + Number(exponent);
  const digits = "0".repeat(Math.max(1 - point, 0)) + (whole + fraction).padEnd(point, "0");
  const split = Math.max(point, 1);
  let end = digits.length;
  while (end > split && digits[end - 1] === "0") end--;
  const magnitude = end > split ? `${digits.slice(0, split)}.${digits.slice(split, end)}` : digits.slice(0, split);
  return mantissa.startsWith("-") && magnitude !== "0" ? `-${magnitude}` : magnitude;
}

/** Exact, however many digits there are: negative, zero or positive as `left` is less, equal or greater. */
export function compareDecimals(left: number | string, right: number | string): number {
  const [a, b] = [plainDecimal(left), plainDecimal(right)];
  const sign = a.startsWith("-") ? -1 : 1;
  if (a.startsWith("-") !== b.startsWith("-")) return sign;
  const wholeDigits = (text: string): number => `${text}.`.indexOf(".");
  return sign * (wholeDigits(a) - wholeDigits(b) || Number(a > b) - Number(a < b));
}

/** The decimal one unit away at the given number of places, which must be at least its own. */
export function stepDecimal(decimal: string, places: number, direction: 1 | -1): string {
  const [whole = "", fraction = ""] = decimal.split(".");
  const scaled = BigInt(whole + fraction.padEnd(places, "0")) + BigInt(direction);
  const digits = String(scaled < 0n ? -scaled : scaled).padStart(places + 1, "0");
  const point = digits.length - places;
  return plainDecimal(`${scaled < 0n ? "-" : ""}${digits.slice(0, point)}.${digits.slice(point)}`);
}
