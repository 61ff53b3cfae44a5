import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { canonicalJson, digestOfJson } from "./canonical";
import * as native from "./sha256.node";
import * as portable from "./sha256.portable";
import { JsonError, MAX_DEPTH, parseStrictJson } from "./strict";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

describe("parseStrictJson", () => {
  test("counts every value, and refuses one more than maxValues", async () => {
    const countValues = (value) =>
      Object.values(typeof value === "object" ? (value ?? {}) : {}).reduce((sum, item) => sum + countValues(item), 1);
    const property = fc.property(fc.array(fc.jsonValue(), { minLength: 1 }), fc.nat(2), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const maxValues = countValues(value);
      expect(parseStrictJson(text, { maxValues })).toEqual(JSON.parse(text));
      expect(() => parseStrictJson(text, { maxValues: maxValues - 1 })).toThrow(/more than .* values/);
    });
    await fc.assert(property, { seed: 1 });
  });

  test.each([
    ['{"capability":"a.read","capability":"a.drop"}', /"capability" appears twice/],
    ['{"a":[{"b":{"ip":1,"x":{"ip":2},"ip":3}}]}', /"ip" appears twice/],
    ['{"a":1,"\\u0061":2}', /"a" appears twice/],
    ['{"__proto__":1,"__proto__":2}', /"__proto__" appears twice/],
    ['{"id": 9007199254740993}', /9007199254740993 cannot be hashed/],
    ["[-9007199254740993]", /cannot be hashed/],
    ["1e999", /cannot be hashed/],
    ['"\\ud800"', /lone surrogate/],
    ['{"\\udc00":1}', /lone surrogate/],
    ['"\ud800"', /lone surrogate/],
    [new Uint8Array([0x22, 0xc3, 0x28, 0x22]), /not valid UTF-8/],
    [nested(MAX_DEPTH + 1), /deeper than 64/],
    ['{"a":1,}', /not valid JSON/],
    ['{"a', /not valid JSON/],
    ['{"a"::1}', /not valid JSON/],
    ["", /not valid JSON/],
  ])("refuses %s", (input, message) => {
    expect(() => parseStrictJson(input)).toThrow(JsonError);
    expect(() => parseStrictJson(input)).toThrow(message);
  });

  test.each([
    ['{"2":0,"10":0}', '{"10":0,"2":0}'],
    ['{"～":0,"😀":0}', '{"😀":0,"～":0}'],
    ["[1.0, -0, 1e-7, 1e20, 9007199254740991]", "[1,0,1e-7,100000000000000000000,9007199254740991]"],
    [
      '{"toString":1,"constructor":2,"toJSON":3,"__proto__":{"a":"\\u0000"}}',
      '{"__proto__":{"a":"\\u0000"},"constructor":2,"toJSON":3,"toString":1}',
    ],
    ['{"a":"\\\\","b":"\\":","c":{"a":"\\ud83d\\ude00"}}', '{"a":"\\\\","b":"\\":","c":{"a":"😀"}}'],
    [nested(MAX_DEPTH), nested(MAX_DEPTH)],
  ])("gives %s its RFC 8785 form", (input, canonical) => {
    expect(canonicalJson(parseStrictJson(input))).toBe(canonical);
  });

  test("reads back every canonical form unchanged", async () => {
    const property = fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      const canonical = canonicalJson(value);
      expect(canonicalJson(parseStrictJson(canonical))).toBe(canonical);
      expect(digestOfJson(parseStrictJson(JSON.stringify(value, null, 1)))).toBe(digestOfJson(value));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("answers any text with JSON.parse's value or a JsonError", async () => {
    const piece = fc.constantFrom("{", "}", "[", "]", ":", ",", '"', '"a"', '"b":', "\\", "1", "e", "-", " ", "null");
    const property = fc.property(fc.string({ unit: piece, maxLength: 12 }), (text) => {
      let parsed;
      try {
        parsed = parseStrictJson(text);
      } catch (error) {
        expect(error).toBeInstanceOf(JsonError);
        return;
      }
      expect(parsed).toEqual(JSON.parse(text));
    });
    await fc.assert(property, { seed: 2, numRuns: 5000 });
  });
});

test("the browser's SHA-256 equals the server's", async () => {
  const property = fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.uint8Array()), (data) => {
    expect(portable.sha256Hex(data)).toBe(native.sha256Hex(data));
  });
  await fc.assert(property, { seed: 3 });
});
