// Follows each page's examples as its reader would, on one instance with the demo's rules and a reviewer who agrees.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseEnv } from "node:util";
import { transform } from "esbuild";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { startSimulatedFirewall } from "@/examples/demo/firewall";
import { firewallScript } from "@/examples/demo/model-script";
import { startScriptedModel } from "@/examples/demo/scripted-model";
import { readSettings } from "@/lib/server/config";
import { addFeedToken } from "@/lib/server/services/feed/tokens";
import { examplesOf, PAGES, readPage } from "../support/manual";
import { BIN } from "../support/process";
import { isInstalled, startProgram } from "../support/program";
import { useGate } from "../support/sdk";
import { createStorage, ROOT } from "../support/storage";

const setup = { ownsStorage: true };
let model, folder;

beforeAll(async () => {
  model = await startScriptedModel(firewallScript);
  setup.storage = await createStorage();
  Object.assign(setup.storage.env, model.env, { COUNTERSIGN_METRICS_TOKEN: "a-token-for-the-metrics-page" });
  mkdirSync(join(setup.storage.folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, join(setup.storage.folder, "node_modules/countersign"));
  symlinkSync(BIN, join(setup.storage.folder, "node_modules/.bin/countersign"));
});
afterAll(() => model.stop());
const gate = useGate(setup);

beforeEach(async () => {
  const demo = (name) => readFileSync(join(ROOT, "examples/demo", name), "utf8");
  for (const name of ["firewall", "payments"]) await gate.instance.importCatalog(demo(`catalog-${name}.yml`));
  await gate.instance.publish(demo("policy.yml"));
  folder = join(setup.storage.folder, gate.agent.name);
  mkdirSync(folder);
});

/** Resolves to the output. The environment is built from nothing, so that no example touches the real home folder. */
async function run(command, args, env = {}) {
  const { ended } = startProgram(command, args, {
    cwd: folder,
    env: {
      ...setup.storage.env,
      PATH: `${join(setup.storage.folder, "node_modules/.bin")}:${process.env.PATH}`,
      HOME: folder,
      COUNTERSIGN_URL: gate.instance.url,
      COUNTERSIGN_API_KEY: gate.agent.apiKey,
      ...env,
    },
  });
  let result;
  while (!(result = await Promise.race([ended, sleep(100)]))) {
    const pending = await gate.instance.gate.db.approval.findMany({ where: { state: "pending" } });
    for (const { id, intentionHash } of pending) await gate.approve({ id, intention_hash: intentionHash });
  }
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}

/** Runs a page's shell blocks as one script, with its sample names and addresses swapped for the test's own. */
function follow(page, { swaps = {}, env = {} } = {}) {
  const pairs = Object.entries({
    "http://localhost:3000": gate.instance.url,
    "support-bot": gate.agent.name,
    ...swaps,
  });
  const script = pairs.reduce((text, pair) => text.replaceAll(...pair), examplesOf(page, "sh"));
  return run("bash", ["-eo", "pipefail", "-c", script], env);
}

const lastEntries = async (count) => (await gate.instance.entries()).slice(-count);

// `npm test` needs only Node. CI has these programs, so nothing is skipped there.
describe.runIf(isInstalled("bash") && isInstalled("curl"))("the shell examples of", () => {
  test("README.md", async () => {
    for (const name of ["bin", "examples"]) symlinkSync(join(ROOT, name), join(folder, name));
    expect(await follow("README.md")).toMatch(/"state":"approved".*"state":"consumed","grant".*Verified/s);
  });

  test("docs/reviewing.md", async () => {
    await follow("docs/reviewing.md");
    expect(await lastEntries(2)).toMatchObject([{ type: "frozen" }, { type: "unfrozen" }]);
  });

  test("docs/agents.md", async () => {
    await gate.instance.addUser("you@example.com");
    await gate.instance.publish(examplesOf("docs/agents.md", "yaml"));
    const output = await follow("docs/agents.md", { swaps: { "support-bot": "scoped" } });
    expect(output).toContain("laptop\tactive\tyou@example.com\tclaude-code.*");
    expect(output).toContain("Scope: payments.*, firewall.list_rules.");
  });

  test("docs/backups.md", async () => {
    const env = { COUNTERSIGN_BACKUP_PASSPHRASE: "a passphrase for the test" };
    expect(await follow("docs/backups.md", { env })).toMatch(/OK/);
  });

  test("docs/people.md", async () => {
    expect(await follow("docs/people.md")).toMatch(/join\?token=.*join\?token=.*by single sign-on/s);
  });

  test("docs/catalog.md", async () => {
    await gate.instance.importCatalog(examplesOf("docs/catalog.md", "yaml"));
    const { body } = await gate.agent.decide({ capability: "billing.refund", args: { order: "A-1", amount: 501 } });
    expect(body.reason).toBe('The argument "amount" must be <= 500.');
  });

  test("docs/policy.md", async () => {
    for (const name of ["catalog.yml", "policy.yml"])
      writeFileSync(join(folder, name), examplesOf("docs/policy.md", "yaml", name));
    expect(await follow("docs/policy.md")).toContain('{"decision":"require_approval","rule_index":0');
    const { body } = await gate.agent.decide({ capability: "payments.refund", args: { amount: 900 } });
    expect(body.reason).toBe("Large refunds need finance.");
    await gate.agent.cancel(body.approval.id);
  });

  test("docs/auditing.md", async () => {
    const auditor = await gate.instance.addUser("auditor@example.com", ["auditor"]);
    const { token } = await addFeedToken(gate.instance.gate, auditor, { name: "siem" });
    expect(await follow("docs/auditing.md", { env: { FEED_TOKEN: token } })).toMatch(/Verified.*"class_uid":6003/s);
  });

  test("docs/api.md", async () => {
    expect(await follow("docs/api.md")).toContain('"decision":"allow"');
    expect(await lastEntries(1)).toMatchObject([{ type: "rate_limit_set", agent: gate.agent.name }]);
  });

  test("docs/connecting.md", async () => {
    await follow("docs/connecting.md", { swaps: { "support-bot": "connected" } });
    expect(await gate.instance.entries()).toContainEqual(expect.objectContaining({ agent: "connected" }));
  });

  test("docs/hooks.md", async () => {
    await gate.instance.addUser("engineer@example.com");
    await follow("docs/hooks.md");
    expect(readFileSync(join(folder, ".claude/settings.json"), "utf8")).toContain("hook claude-code");
  });

  test("docs/loop.md", async () => {
    const swaps = { "http://127.0.0.1:8080": await startSimulatedFirewall(gate.instance.url) };
    const answer = JSON.parse(/{.*/.exec(await follow("docs/loop.md", { swaps }))[0]);
    expect(answer).toMatchObject({ status: "suspended", results: [{ status: "succeeded" }] });
  });

  test("docs/operating.md, with the metrics that it names", async () => {
    const output = await follow("docs/operating.md");
    const named = readPage("docs/operating.md").text.match(/countersign_\w+/g);
    expect(named.filter((name) => !output.includes(`# HELP ${name} `))).toEqual([]);
  });
});

test("the SDK examples run from the built package", async () => {
  const readersOwn = `
    import { defaultClient } from "countersign/sdk";
    const payments = { refund: ({ order }) => (console.log("Refunded", order), "Done") };
    const tellTheModel = console.log;
    const jobs = { save(text) { this.text = text; }, load() { return this.text; } };
    const body = await defaultClient().authorize("payments.refund", { order: "A-1", amount: 5 }, { grant: true });`;
  const source = `${readersOwn}\n${examplesOf("docs/connecting.md", "ts")}console.log(agent, args.order);`;
  writeFileSync(join(folder, "sdk.mjs"), (await transform(source, { loader: "ts" })).code);
  expect(await run(process.execPath, ["sdk.mjs"])).toBe(`Refunded A-17\nRefunded A-18\nDone\n${gate.agent.name} A-1\n`);
});

test("the rules of docs/commands-and-paths.md pass their own tests", async () => {
  writeFileSync(join(folder, "policy.yml"), examplesOf("docs/commands-and-paths.md", "yaml"));
  await run("countersign", ["policy", "check", "policy.yml"]);
});

test("the settings examples are accepted", () => {
  const settingsOf = (page) => readSettings(parseEnv(examplesOf(page, "dotenv")));
  expect(settingsOf("docs/loop.md").loop.model.name).toBe("qwen3");
  expect(settingsOf("docs/people.md").sso.groups).toContainEqual({ group: "finance", value: "finance-team" });
});

test("no page has an example that goes unchecked", () => {
  const kinds = PAGES.flatMap((page) => readPage(page).blocks.map((b) => `${page} ${b.language} ${b.label}`.trim()));
  expect([...new Set(kinds.filter((kind) => !/ (text|nginx|not-run)$/.test(kind)))].sort()).toEqual(
    [
      // overview.test.ts and hits.test.ts run the SQL.
      ...["README.md sh", "docs/reviewing.md sh", "docs/api.md sh", "docs/auditing.md sh", "docs/auditing.md sql"],
      ...["sh", "yaml catalog.yml", "yaml policy.yml"].map((kind) => `docs/policy.md ${kind}`),
      ...["sh", "promql"].map((kind) => `docs/operating.md ${kind}`),
      ...["sh", "dotenv"].map((kind) => `docs/people.md ${kind}`),
      // manual.test.ts checks the JSON, loop-library.test.ts runs the script, and verify-record.test.ts the rest.
      ...["sh", "ts", "json"].map((kind) => `docs/connecting.md ${kind}`),
      ...["sh", "yaml"].map((kind) => `docs/agents.md ${kind}`),
      ...["docs/hooks.md sh", "docs/backups.md sh", "docs/commands-and-paths.md yaml"],
      "docs/catalog.md yaml",
      ...["sh", "dotenv", "js"].map((kind) => `docs/loop.md ${kind}`),
      ...["countersign", "standard-tools"].map((tool) => `docs/evidence-format.md sh record-with-${tool}`),
    ].sort(),
  );
});
