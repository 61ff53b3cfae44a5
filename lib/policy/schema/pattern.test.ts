import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { compileSchemaPattern } from "./pattern";

test.each([
  z.toJSONSchema(z.email()).pattern,
  "^(?=.{1,3}$)(?![(.]|ab)(a|b)+",
  "^(?!a)",
  "a|^b",
  "(?<!a)b",
  "^.+[.]\\.?$",
  "^\\p{Letter}[\\p{Script=Latin}]",
])("%s agrees with JavaScript", async (pattern) => {
  const matches = compileSchemaPattern(pattern);
  const text = fc.string({ unit: fc.constantFrom("a", "b", ".", "(", "\r", "@example.com"), maxLength: 5 });
  await fc.assert(
    fc.property(text, (one) => matches(one) === new RegExp(pattern, "u").test(one)),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["^(?!a)b|c", "a(?!b)", "^(?!a)*b", "^(?!a"])("%s is refused", (pattern) => {
  expect(() => compileSchemaPattern(pattern)).toThrow();
});
