import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { formatVerifierKey, parseVerifierKey } from "@/lib/evidence/note";
import { testSigner } from "@/lib/evidence/testing/signer";
import { digestOfBytes, digestOfJson } from "@/lib/json/canonical";
import { evidenceCommands, tellStory } from "../support/evidence";
import { startInstance } from "../support/instance";
import { examplesOf } from "../support/manual";
import { cli } from "../support/process";
import { ROOT } from "../support/storage";

let instance, used, folder, key, freshPath;

beforeAll(async () => {
  instance = await startInstance();
  ({ used } = await tellStory(instance));
  const commands = await evidenceCommands(instance.storage);
  ({ key, freshPath } = commands);
  folder = await commands.exported("", "--format", "records", "--intentions");
});
afterAll(() => instance.stop());

const exportedFile = (ending) => readFileSync(join(folder, used.record.decision_id + ending), "utf8");

function saved(text) {
  const path = freshPath(".json");
  writeFileSync(path, text);
  return path;
}

test("each decision is exported as the record and digest that its agent was given", () => {
  expect(readdirSync(folder).filter((name) => name.endsWith(".json"))).toHaveLength(5);
  expect(JSON.parse(exportedFile(".json"))).toEqual(used.record);
  expect(exportedFile(".digest")).toBe(`${used.record_digest}\n`);
  expect(digestOfBytes(exportedFile(".intention"))).toBe(used.record.inputs_digest);
});

describe.each(["record-with-countersign", "record-with-standard-tools"])("the manual's lines %s", (name) => {
  function follow(record, digest, verifierKey = key) {
    const lines = examplesOf("docs/evidence-format.md", "sh", name);
    const cwd = instance.storage.folder;
    const files = {
      "r.json": JSON.stringify(record, null, 2),
      "r.digest": `${digest}\n`,
      "r.sig": exportedFile(".sig"),
    };
    for (const [file, text] of Object.entries({ ...files, "log.vkey": `${verifierKey}\n` }))
      writeFileSync(join(cwd, file), text);
    const script = `countersign() { "$NODE" "$BIN" "$@"; }\n${lines}`;
    const env = { ...process.env, RECORD: "r", NODE: process.execPath, BIN: join(ROOT, "bin/countersign.mjs") };
    return spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" });
  }

  test("accept an exported record, reformatted or not", () => {
    const { status, stdout, stderr } = follow(used.record, used.record_digest);
    expect(status, stderr).toBe(0);
    expect(stdout).toMatch(/Verified/);
  });

  test("refuse a changed record, a digest changed with it, and another key", () => {
    const changed = { ...used.record, reason_codes: ["other"] };
    expect(follow(changed, used.record_digest).status).toBe(1);
    expect(follow(changed, digestOfJson(changed)).status).toBe(1);
    expect(follow(used.record, used.record_digest, formatVerifierKey(testSigner("other").key)).status).toBe(1);
  });
});

test("record verify gives a code for each failure", async () => {
  const publicKey = Buffer.from(parseVerifierKey(key).publicKey).toString("hex");
  async function check(change, signature = exportedFile(".sig").trim()) {
    const file = saved(JSON.stringify({ ...used.record, ...change }));
    const flags = ["--digest", used.record_digest, "--signature", signature, "--public-key", publicKey, "--json"];
    const { code, stdout } = await cli(["record", "verify", file, ...flags]);
    return [code, JSON.parse(stdout).ok, JSON.parse(stdout).code];
  }
  expect(await check({})).toEqual([0, true, null]);
  expect(await check({ decision: "deny" })).toEqual([1, false, "schema_invalid"]);
  expect(await check({ decision: "allow" })).toEqual([1, false, "record_hash_mismatch"]);
  expect(await check({ schema_version: "2.0.0" })).toEqual([1, false, "unsupported_schema_version"]);
  expect(await check({}, "")).toEqual([1, false, "signature_invalid"]);
});

test("a signature without its key, or a malformed digest, is bad usage and never a pass", async () => {
  const verify = (...flags) => cli(["record", "verify", saved(exportedFile(".json")), ...flags]);
  expect((await verify("--digest", used.record_digest, "--signature", "AAAA")).code).toBe(2);
  expect((await verify("--digest", "sha256:12")).code).toBe(2);
  expect((await verify("--digest", used.record_digest.slice(7).toUpperCase())).stdout).toMatch(
    /origin was not checked/,
  );
});

test("record digest reads any JSON as editors save it, and refuses what has two meanings", async () => {
  const digestOf = (text) => cli(["record", "digest", saved(text)]);
  expect((await digestOf('\ufeff{\r\n\t"b": 1.0,\r\n\t"a": "\\u00e9"\r\n}\r\n')).stdout).toBe(
    `${digestOfBytes('{"a":"é","b":1}')}\n`,
  );
  expect(await digestOf('{"a":1,"a":2}')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/"a" appears twice/),
  });
});
