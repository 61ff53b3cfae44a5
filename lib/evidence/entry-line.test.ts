import { expect, test } from "vitest";
import { canonicalJson } from "@/lib/json/canonical";
import { parseEntryLine } from "./entry-line";
import { sampleLog } from "./testing/memory-log";

const { entries } = sampleLog();
const line = canonicalJson(entries[3]);
const parse = (text) => parseEntryLine(Buffer.from(text));

test("reads canonical entries, escapes and all", () => {
  const quoted = { ...entries[2], email: '"é\n"@example.com' };
  for (const entry of [...entries, quoted]) expect(parse(canonicalJson(entry))).toEqual(entry);
});

test.each([
  [JSON.stringify(entries[3]), /canonical form/],
  [`${line} `, /canonical form/],
  [`\ufeff${line}`, /canonical form/],
  [line.replace('"v":1', '"v":1.0'), /canonical form/],
  [line.replace("agent:bot", "agent:\\u0062ot"), /canonical form/],
  ["[]", /canonical form/],
  [line.replace('"decision":"allow"', '"decision":"block","decision":"allow"'), /not valid JSON/],
  ["", /not valid JSON/],
  [line.replace('"v":1', '"v":2'), /unknown to this verifier/],
  [line.replace('"type":"decision"', '"type":"novelty"'), /unknown to this verifier/],
  [line.replace('"allow"', '"maybe"'), /record\.decision/],
  [line.replace('["rule"]', '["rule","rule"]'), /repeat/],
  [line.replace("{", '{"__proto__":1,'), /__proto__/],
])("refuses line %#", (text, reason) => {
  expect(() => parse(text)).toThrow(reason);
});
