import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "./canonical";
import { parseExactJson, stringifyExactJson } from "./large-integers";
import { parseStrictJson } from "./strict";

test("every 128-bit integer keeps its digits through parsing, canonicalization and serialization", async () => {
  const property = fc.property(fc.oneof(fc.bigInt(-(2n ** 64n), 2n ** 64n), fc.bigInt(0n, 2n ** 128n)), (integer) => {
    const text = `{"__proto__":[${integer}],"text":"${integer}"}`;
    const value = parseStrictJson(text, { allowsLargeIntegers: true });
    expect([canonicalJson(value), stringifyExactJson(value)]).toEqual([text, text]);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ["9007199254740992", 2 ** 53],
  ["9007199254740993", 9007199254740993n],
  ["-1234567890123456789.0", -1234567890123456789n],
  ["1234567890123456800", 1234567890123456800],
  ["1.2345678901234567e30", 1.2345678901234567e30],
  ["0.1234567890123456", 0.1234567890123456],
])("%s is parsed as %s", (literal, expected) => {
  expect(parseExactJson(literal)).toBe(expected);
});

test("an integer beyond the range of a double is refused even if large integers are allowed", () => {
  expect(() => parseStrictJson("9".repeat(400), { allowsLargeIntegers: true })).toThrow("cannot be hashed");
});
