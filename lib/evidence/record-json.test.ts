import * as fc from "fast-check";
import { expect, test } from "vitest";
import { identifier } from "@/lib/contracts/identifiers";
import { OUTCOMES } from "@/lib/contracts/outcome";
import { canonicalJson } from "@/lib/json/canonical";
import { recordSchema } from "./record";
import { recordJson } from "./record-json";

// Drawn from every character that the schema lets through, so that a looser schema fails here.
const allowed = Array.from({ length: 0x300 }, (_, code) => String.fromCharCode(code)).filter(
  (character) => identifier.safeParse(character).success,
);
const id = fc.string({ unit: fc.constantFrom(...allowed), minLength: 1 });
const hex = (digits) => fc.stringMatching(new RegExp(`^[1-9a-f]{${digits}}$`));
const digest = hex(64).map((digits) => `sha256:${digits}`);

const records = fc.record({
  schema_version: fc.constant("1.0.0"),
  policy_decision_event_id: id,
  correlation: fc.record(
    { correlation_id: id, execution_id: id, parent_event_id: id, span_id: hex(16), trace_id: hex(32) },
    { requiredKeys: ["correlation_id", "execution_id"] },
  ),
  decision_id: id,
  policy_id: id,
  policy_version: id,
  policy_digest: digest,
  inputs_digest: digest,
  decision: fc.constantFrom(...OUTCOMES),
  evaluated_at: fc.integer({ min: 0, max: 4e12 }).map((ms) => new Date(ms).toISOString()),
  matched_rule_ids: fc.uniqueArray(id, { maxLength: 3 }),
  reason_codes: fc.uniqueArray(id, { minLength: 1, maxLength: 3 }),
});

test("writes any valid record as the RFC 8785 library does", async () => {
  const property = fc.property(records, (drawn) => {
    const record = recordSchema.parse(drawn);
    expect(recordJson(record)).toBe(canonicalJson(record));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
