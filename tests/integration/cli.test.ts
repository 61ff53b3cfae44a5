import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openCheckpoint } from "@/lib/evidence/checkpoint";
import { parseVerifierKey } from "@/lib/evidence/note";
import { findAccount } from "@/lib/server/services/people/account";
import { verifyPassword } from "@/lib/server/services/people/password";
import { agentClient } from "../support/agent";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";
import { CATALOG, PASSWORD, POLICY } from "../support/samples";
import { createStorage } from "../support/storage";

let storage, instance;
beforeAll(async () => {
  storage = await createStorage();
});
afterAll(async () => {
  await instance?.stop();
  await storage.remove();
});

const run = (args, input) => cli(args, { env: storage.env, input });
function file(name, text) {
  writeFileSync(join(storage.folder, name), text);
  return join(storage.folder, name);
}

let agent;
test("an operator sets everything up before the server has ever run", async () => {
  expect(await run(["catalog", "import", file("fw.yml", CATALOG)])).toEqual({
    code: 0,
    stdout: "fw: 7 capabilities\n",
    stderr: expect.stringMatching(/^Created a new installation in \S+\n$/),
  });
  const added = await run(["agent", "add", "bot"]);
  expect(added).toEqual({ code: 0, stdout: expect.stringMatching(/^cs_\S+\n$/), stderr: "" });
  instance = await startInstance({ storage });
  agent = agentClient(instance.url, added.stdout.trim());
  expect((await agent.decide({ capability: "fw.list" })).body.record).toMatchObject({
    decision: "block",
    policy_version: "0",
  });
});

describe("while the server runs", () => {
  test("a publish holds at once, and a bad file leaves the live policy alone", async () => {
    expect((await run(["policy", "publish", file("policy.yml", POLICY)])).stdout).toMatch(
      /^Published version 1: 6 rules, sha256:/,
    );
    const bad = await run([
      "policy",
      "publish",
      file("bad.yml", "rules:\n  - match: { capability: fw.list }\n    efect: block\n"),
    ]);
    expect(bad).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(/bad\.yml:3:5: .*efect/) });
    expect((await agent.decide({ capability: "fw.list" })).body.record).toMatchObject({
      decision: "allow",
      policy_version: "1",
    });
  });

  test("one bad catalog file imports none", async () => {
    const good = file("dns.yml", "agent: dns\ncapabilities: [{ name: lookup }]");
    expect((await run(["catalog", "import", good, file("broken.yml", "agent: x\ncapabilities: 3")])).stderr).toMatch(
      /broken\.yml:2:/,
    );
    expect((await agent.decide({ capability: "dns.lookup" })).body.record.reason_codes).toEqual(["unknown_capability"]);
  });

  test("user add takes repeated flags and a password with or without a line end", async () => {
    const flags = ["--role", "reviewer", "--role", "auditor", "--group", "b", "--group", "a", "--password-stdin"];
    expect((await run(["user", "add", "Person@Example.com", ...flags], `${PASSWORD}\r\n`)).code).toBe(0);
    const account = await findAccount(instance.gate, "person@example.com");
    expect(account).toMatchObject({ roles: ["auditor", "reviewer"], groups: ["a", "b"] });
    expect([
      await verifyPassword(PASSWORD, account.passwordHash),
      await verifyPassword("another", account.passwordHash),
    ]).toEqual([true, false]);
    expect((await instance.entries()).at(-1)).toMatchObject({ type: "user_added", actor: "operator" });
  });

  test("the checkpoint verifies under the key shown", async () => {
    const key = parseVerifierKey((await run(["key", "show"])).stdout);
    expect(openCheckpoint((await run(["checkpoint"])).stdout, key).size).toBe((await instance.entries()).length);
  });

  test.each([
    [["user", "add", "person@example.com", "--role", "admin", "--password-stdin"], PASSWORD, /already an account/],
    [["user", "add", "new@example.com", "--role", "boss", "--password-stdin"], PASSWORD, /roles.*admin/],
    [["user", "add", "new@example.com", "--role", "admin", "--password-stdin"], "short", /at least 12/],
    [["agent", "add", "bot"], "", /already exists/],
    [["agent", "add", "two words"], "", /name: must be/],
    [["agent", "revoke", "nobody"], "", /no agent named nobody/],
    [["policy", "publish", "absent.yml"], "", /Cannot read absent\.yml/],
    [["serve", "--host", "127.0.0.2"], "", /Set COUNTERSIGN_URL/],
    [["frobnicate"], "", /unknown command/],
  ])("%j exits 2 and names the cause", async (args, input, message) => {
    expect(await run(args, input)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  });

  test("a revocation holds at once", async () => {
    expect((await run(["agent", "revoke", "bot"])).code).toBe(0);
    expect((await agent.decide({ capability: "fw.list" })).status).toBe(401);
  });

  test("the record schema and its examples are served to anyone", async () => {
    const base = `${instance.url}/ai-agent-policy-decision/v1`;
    expect((await (await fetch(`${base}/schema.json`)).json()).$schema).toBe(
      "https://json-schema.org/draft/2020-12/schema",
    );
    expect((await (await fetch(`${base}/examples/require-approval.json`)).json()).decision).toBe("require_approval");
  });
});
