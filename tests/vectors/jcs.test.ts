import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { canonicalJson } from "@/lib/json/canonical";
import { parseStrictJson } from "@/lib/json/strict";
import { readJsonVector, readVector, vectorPath } from "./files";

test.each(readdirSync(vectorPath("jcs/input")))("%s has the published canonical form", (name) => {
  expect(canonicalJson(parseStrictJson(readVector(`jcs/input/${name}`)))).toBe(readVector(`jcs/output/${name}`));
});

test.each(readJsonVector("jcs/numbers.json"))("the double $ieee754Hex is $expected", ({ ieee754Hex, expected }) => {
  expect(canonicalJson(Buffer.from(ieee754Hex, "hex").readDoubleBE())).toBe(expected);
});
