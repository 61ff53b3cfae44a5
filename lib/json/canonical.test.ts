import canonicalize from "canonicalize";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "./canonical";

const PIECES = ["\\", "ud800", "\ud83d", "\ude00", '"', "\0", "\x7f", "\u2028", "～", "10", "2", "a"];
const NAMES = ["length", "toJSON", "__proto__", "constructor"];
const text = fc.oneof(fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 4 }), fc.constantFrom(...NAMES));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: "small" },
    fc.oneof(text, fc.double(), fc.boolean(), fc.constantFrom(null, -0, 1e21, 1e-7)),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.array(fc.tuple(text, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

function attempt(write, input) {
  try {
    return write(input);
  } catch {
    return "refused";
  }
}

test("writes and refuses what the RFC 8785 library does", async () => {
  const property = fc.property(value, (input) => {
    expect(attempt(canonicalJson, input)).toBe(attempt(canonicalize, input));
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});

test("so it does with very many keys and very long texts", () => {
  const keys = Array.from({ length: 500 }, (_, at) => `${["😀", "～", "", "a"][at % 4]}${(at * 37) % 500}`);
  const input = { ...Object.fromEntries(keys.map((key) => [key, 1])), long: `${"\\".repeat(2_000_000)}ud800` };
  expect(canonicalJson(input) === canonicalize(input)).toBe(true);
  expect(() => canonicalJson(`${input.long}\udc00`)).toThrow("lone surrogate");
});
