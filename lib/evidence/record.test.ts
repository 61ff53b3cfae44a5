import { readdirSync, readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { digestOfJson } from "@/lib/json/canonical";
import { ENTRY_TYPES } from "./entries";
import { entrySchemaPath, jsonSchemaFiles, RECORD_SCHEMA_PATH } from "./json-schemas";
import { recordSchema } from "./record";
import { signRecord, verifyRecord } from "./record-verify";
import { sampleLog } from "./testing/memory-log";
import { testSigner } from "./testing/signer";

const read = (path) => readFileSync(`schemas/${path}`, "utf8");
const validatorOf = (path) => addFormats(new Ajv2020({ strict: true })).compile(JSON.parse(read(path)));
const example = (name) => JSON.parse(read(`ai-agent-policy-decision/v1/examples/${name}.json`));
const fitsFile = validatorOf(RECORD_SCHEMA_PATH);
const allow = example("allow");
const codeOf = (record) => verifyRecord(record, { digest: digestOfJson(record) }).code;
const correlated = (fields) => ({ correlation: { ...allow.correlation, ...fields } });

describe("the files under schemas/", () => {
  test("are what `npm run schemas` writes", () => {
    for (const [path, text] of jsonSchemaFiles()) expect(read(path), `${path}: run npm run schemas`).toBe(text);
    expect(readdirSync("schemas/entries/v1").sort()).toEqual(ENTRY_TYPES.map((type) => `${type}.json`).sort());
  });

  test("are strict draft 2020-12 schemas that accept entries of their own type alone", () => {
    const { entries } = sampleLog();
    for (const type of ENTRY_TYPES) {
      const fits = validatorOf(entrySchemaPath(type));
      expect(entries.filter((entry) => fits(entry))).toEqual(entries.filter((entry) => entry.type === type));
      expect(entries.some((entry) => fits({ ...entry, extra: 1 }))).toBe(false);
    }
  });

  test.each(["allow", "warn", "require-approval", "block"])("include a valid %s example", (name) => {
    expect(example(name).decision).toBe(name.replace("-", "_"));
    expect([fitsFile(example(name)), codeOf(example(name))]).toEqual([true, null]);
  });
});

describe("the verifier and the published schema agree", () => {
  test.each([
    { decision_id: "x".repeat(5000), policy_id: "Crédit policy #4", policy_version: "4.2.1 (final)" },
    { matched_rule_ids: [], reason_codes: ["Outside the boundary", "理由"] },
    { evaluated_at: "2026-07-21t09:14:29z" },
    { evaluated_at: "2026-07-21T09:14:29.123456789-07:00" },
    { evaluated_at: "2016-12-31T23:59:60Z" },
    correlated({ trace_id: "0".repeat(31) + "1", span_id: "0".repeat(15) + "1", parent_event_id: "an event" }),
  ])("that another producer's record %# is valid", (change) => {
    const record = { ...allow, ...change };
    expect([fitsFile(record), codeOf(record)]).toEqual([true, null]);
  });

  test.each([
    ...Object.keys(allow).map((field) => ({ [field]: undefined })),
    { decision: "deny" },
    { decision_id: "" },
    { policy_version: 7 },
    { schema_version: 1 },
    { reason_codes: [] },
    { reason_codes: ["a", "a"] },
    { matched_rule_ids: ["a", "b", "a"] },
    { inputs_digest: "sha256:abc" },
    { evaluated_at: "2026-02-30T00:00:00Z" },
    { evaluated_at: "2026-07-21T09:14:29" },
    { evaluated_at: "2026-07-21 09:14:29Z" },
    { extra: 1 },
    JSON.parse('{"__proto__":{}}'),
    correlated({ extra: 1 }),
    correlated({ execution_id: undefined }),
    correlated({ trace_id: "0".repeat(32) }),
    correlated({ span_id: "0".repeat(16) }),
  ])("that record %# is not: %j", (change) => {
    const record = JSON.parse(JSON.stringify({ ...allow, ...change }));
    expect([fitsFile(record), codeOf(record)]).toEqual([false, "schema_invalid"]);
  });
});

test("our own records hold identifiers only", () => {
  expect(recordSchema.safeParse(allow).success).toBe(true);
  expect(recordSchema.safeParse({ ...allow, decision_id: "x".repeat(201) }).success).toBe(false);
});

test("a changed record has another digest, and reordered keys do not", () => {
  const claim = { digest: digestOfJson(allow) };
  expect(verifyRecord({ ...allow, reason_codes: ["other"] }, claim).code).toBe("record_hash_mismatch");
  expect(verifyRecord(Object.fromEntries(Object.entries(allow).reverse()), claim).ok).toBe(true);
});

test("an unknown version is reported before anything else is read", () => {
  expect(codeOf({ schema_version: "1.1.0", verdict: "new" })).toBe("unsupported_schema_version");
  for (const notARecord of [null, [], "1.0.0"]) expect(codeOf(notARecord)).toBe("schema_invalid");
});

test("a signature holds for its own record and key only", () => {
  const signer = testSigner("one");
  const signature = Buffer.from(signRecord(allow, signer).signature, "base64");
  const check = (record, signed) => verifyRecord(record, { digest: digestOfJson(record), signed }).code;
  const { publicKey } = signer.key;
  expect(check(allow, { signature, publicKey })).toBe(null);
  expect(check(example("block"), { signature, publicKey })).toBe("signature_invalid");
  expect(check(allow, { signature, publicKey: testSigner("two").key.publicKey })).toBe("signature_invalid");
  expect(check(allow, { signature: signature.subarray(1), publicKey })).toBe("signature_invalid");
});
