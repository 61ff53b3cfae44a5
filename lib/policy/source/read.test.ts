import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import {
  MAX_FILE_LINES,
  MAX_REPORTED_ERRORS,
  MAX_TESTS,
  MAX_TOKENS_BETWEEN_VALUES,
  MAX_VALUE_CHARACTERS,
} from "../limits";
import { findLongListQuickly } from "./long-lists";
import { readCompactSource, readSource } from "./read";

const anyShape = { schema: {}, read: () => true };
const SAMPLE = `# A comment
x-base: &base { effect: allow, list: [1, "two", [3], { four: 4 }, five: 5,], empty: }
rules:
  - <<: *base
    id: &id one # the first
    text: |
      block
      # scalar
    # indented comment

  - - nested
    - *id
    -
  - ? explicit
    : [a, # comment
      b
      , c]
  - &base { again: *base, "quoted": 'a, b' }
last: *base
`;

/** Reads `text` whole, and with a chunk after every `tokensPerChunk` tokens. */
function readBothWays(text, tokensPerChunk) {
  return [readSource(text, anyShape, "It"), readCompactSource(text, anyShape, "It", tokensPerChunk)];
}

/** Omits positions, as that of an empty key at the start of a chunk may differ by a column. */
const serializeValues = (tree) =>
  JSON.stringify(tree, (key, value) => (key === "at" ? undefined : value instanceof Map ? [...value] : value));

test("chunks of any size give the tree of the whole file", async () => {
  const styles = [JSON.stringify, stringify, (value) => stringify(value, { collectionStyle: "flow", lineWidth: 30 })];
  const generated = fc.tuple(fc.jsonValue({ maxDepth: 4 }), fc.constantFrom(...styles));
  const texts = fc.oneof(
    fc.constant(SAMPLE),
    generated.map(([value, write]) => write({ a: value, b: [value, value] })),
  );
  const property = fc.property(texts, fc.integer({ min: 1, max: 40 }), (text, tokensPerChunk) => {
    const [whole, chunked] = readBothWays(text, tokensPerChunk);
    expect(whole.errors).toBeUndefined();
    expect(chunked.tree).toEqual(whole.tree);
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

test("chunks neither hide nor add a syntax error", async () => {
  let refusalCount = 0;
  const insertion = fc.constantFrom("", ...",:-[]{}#\n \"'?", ", ", ": ", "- ", "\n  ", "*x ", "&y ");
  const property = fc.property(
    fc.nat(SAMPLE.length),
    fc.nat(2),
    insertion,
    fc.integer({ min: 1, max: 9 }),
    (offset, removedCount, inserted, tokensPerChunk) => {
      const text = SAMPLE.slice(0, offset) + inserted + SAMPLE.slice(offset + removedCount);
      const [whole, chunked] = readBothWays(text, tokensPerChunk);
      if (!whole.ok) refusalCount++;
      expect([chunked.ok, serializeValues(chunked.tree)]).toEqual([whole.ok, serializeValues(whole.tree)]);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 400 });
  expect(refusalCount).toBeGreaterThan(100);
});

test("an error in an early chunk keeps its line", () => {
  const lines = Array.from({ length: 3000 }, (_, index) => `key${index}: [a, b]`);
  const text = lines.with(10, "key10: [a,, b]").with(2000, "key5: c").join("\n");
  expect(readCompactSource(text, anyShape, "It").errors).toMatchObject([
    { line: 11, message: expect.stringContaining("Unexpected ,") },
    { line: 2001, message: '"key5" appears twice. Keep one.' },
  ]);
});

test.each([
  ["lines", () => "\n".repeat(MAX_FILE_LINES + 1), "more than 2,000,000 lines"],
  ["characters in a value", () => `a: "${"x".repeat(MAX_VALUE_CHARACTERS)}"`, "longer than 4,194,304 characters"],
  ["comments in a row", () => `a:\n${"#\n".repeat(MAX_TOKENS_BETWEEN_VALUES)}`, "More than 500,000 comments"],
  ["documents", () => "a\n---\n".repeat(900_000), "second YAML document"],
])("too many %s are refused", (_, createText, expected) => {
  expect(readCompactSource(createText(), anyShape, "It").errors).toMatchObject([
    { message: expect.stringContaining(expected) },
  ]);
});

test("reading stops at the limit on errors", () => {
  const { errors } = readCompactSource(`a: [${"1,,\n ".repeat(1_000_000)}]`, anyShape, "It");
  expect(errors).toHaveLength(MAX_REPORTED_ERRORS);
});

test.each([
  ["a block list", (count) => `# tests\nrules: []\ntests:\n${"  - a:\n    - b\n".repeat(count)}x-a:\n  - c\n`, 4],
  ["JSON", (count) => JSON.stringify({ tests: Array(count).fill([1]) }), 1],
])("the items of %s are counted exactly before parsing", (_, createText, line) => {
  expect(findLongListQuickly(createText(MAX_TESTS))).toBeUndefined();
  expect(readCompactSource(createText(MAX_TESTS + 1), anyShape, "It").errors).toMatchObject([
    { line, message: '"tests" lists more than 10,000 items.' },
  ]);
});

test("a long flow list is refused while it is parsed", () => {
  expect(readCompactSource(`\ntests: [${"a,".repeat(7_000_000)}]`, anyShape, "It").errors).toEqual([
    { line: 2, column: 8, message: '"tests" lists more than 10,000 items.' },
  ]);
});
