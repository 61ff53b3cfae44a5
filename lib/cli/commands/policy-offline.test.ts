import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { Command } from "commander";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { firewall } from "@/lib/policy/starters/firewall";
import { addPolicyCommands } from "./policy-offline";

const folder = mkdtempSync(join(tmpdir(), "countersign-policy-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.restoreAllMocks());

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
const catalog = ["--catalog", file("catalog.yml", firewall.catalog)];
const sound = file("sound.yml", firewall.policy);
const opened = file("opened.yml", firewall.policy.replace('"firewall.list_*"', '"firewall.*"'));

async function run(words, input = "") {
  let output = "";
  vi.spyOn(console, "log").mockImplementation((text) => void (output += text));
  vi.spyOn(process.stdout, "write").mockImplementation((text) => Boolean((output += text)));
  vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)], { objectMode: false }));
  const program = new Command();
  addPolicyCommands(program);
  await program.parseAsync(words, { from: "user" });
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { code, output };
}

test("check passes a sound policy, and locates what is wrong with others", async () => {
  expect(await run(["check", sound, ...catalog])).toEqual({ code: 0, output: "0 findings." });
  const { code, output } = await run(["check", opened, "--json", ...catalog]);
  expect(code).toBe(1);
  expect(JSON.parse(output).findings[1]).toMatchObject({
    code: "shadowed_rule",
    severity: "warning",
    rule_index: 1,
    line: 8,
  });
  expect(await run(["check", file("bad.yml", "rules:\n  - efect: allow")])).toMatchObject({
    code: 1,
    output: expect.stringContaining("bad.yml:2: error"),
  });
});

test("test fails when a saved case does", async () => {
  expect(await run(["test", sound, ...catalog])).toEqual({ code: 0, output: "6 passed, 0 failed." });
  expect(await run(["test", opened])).toMatchObject({
    code: 1,
    output: expect.stringContaining("1 passed, 5 failed."),
  });
});

test("diff shows what a wider glob opens", async () => {
  const { output } = await run(["diff", sound, opened, ...catalog]);
  expect(output).toContain("changed reads (match)");
  expect(output).toMatch(/looser: block -> allow for .*firewall\.flush_rules/);
});

test("diff spells out a change that a rule's sentence hides", async () => {
  const lasting = (ttl) =>
    file(`${ttl}.yml`, `[{ match: { capability: a.b }, effect: approve, approval: { ttl: ${ttl} } }]`);
  const { output } = await run(["diff", lasting(60), lasting(900)]);
  expect(output).toMatch(/approval: .*"ttl":60.* -> .*"ttl":900/);
  expect(output).toContain("looser: require_approval -> require_approval on other terms");
});

test.each([
  [{ arguments: { port: 22 } }, /line 1.*"arguments"/],
  [{ context: { env: "test" } }, /line 1.*"env"/],
  [{ args: [] }, /line 1: args: must be a JSON object/],
  [{ on_behalf_of: "nobody" }, /line 1: on_behalf_of/],
  [{ rationale: "x".repeat(4 * 1024 * 1024) }, /line 1.*larger than/],
])("eval refuses request %#, as the API does", async (fields, expected) => {
  const line = JSON.stringify({ capability: "firewall.list_rules", ...fields });
  await expect(run(["eval", sound], line)).rejects.toThrow(expected);
});

test("eval answers line for line, and names a line that it cannot read", async () => {
  const { output } = await run(
    ["eval", sound, ...catalog],
    '\uFEFF{"capability":"firewall.list_rules","rationale":"é"}\r\n\n{"capability":"firewall.ban_ip"}',
  );
  expect(output).toBe(
    '{"decision":"allow","rule_index":0,"reason_codes":["rule_matched"]}\n{"decision":"block","rule_index":null,"reason_codes":["invalid_arguments"]}\n',
  );
  await expect(run(["eval", sound], '\n{"capability":"a","capability":"b"}')).rejects.toThrow(/line 2.*appears twice/);
});
