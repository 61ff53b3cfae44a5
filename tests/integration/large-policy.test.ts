import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MAX_RULES } from "@/lib/policy/limits";
import { agentClient } from "../support/agent";
import { cli, spawnServer } from "../support/process";
import { CATALOG } from "../support/samples";
import { createStorage } from "../support/storage";

const createRule = (index) => `  - id: rule-${index}
    match:
      capability: fw.ban
      args:
        ip: { op: eq, value: host-${index} }
    effect: block
`;

let storage, server, env;
beforeAll(async () => {
  storage = await createStorage();
  env = { ...storage.env, NODE_OPTIONS: "--max-old-space-size=512" };
  server = await spawnServer(env);
});
afterAll(async () => {
  await server?.stop();
  await storage.remove();
});

function writeFile(name, text) {
  writeFileSync(join(storage.folder, name), text);
  return join(storage.folder, name);
}
const writePolicy = (ruleCount) =>
  writeFile("policy.yml", `rules:\n${Array.from({ length: ruleCount }, (_, index) => createRule(index)).join("")}`);

test.for([
  ["check", 1],
  ["publish", 2],
])("policy %s refuses one rule too many in a 512 MB heap", async ([command, expectedCode]) => {
  const { code, stdout, stderr } = await cli(["policy", command, writePolicy(MAX_RULES + 1)], { env });
  expect([code, stdout + stderr]).toEqual([expectedCode, expect.stringContaining("more than 50,000 items")]);
});

// Publishing runs all that `policy check` does, and then stores and loads the policy.
test("the most rules are published and applied in a 512 MB heap", { timeout: 180_000 }, async () => {
  await cli(["catalog", "import", writeFile("catalog.yml", CATALOG)], { env });
  expect(await cli(["policy", "publish", writePolicy(MAX_RULES)], { env })).toMatchObject({ code: 0, stderr: "" });
  const agent = agentClient(server.url, (await cli(["agent", "add", "bot"], { env })).stdout.trim());
  const { body } = await agent.decide({ capability: "fw.ban", args: { ip: `host-${MAX_RULES - 1}` } });
  expect(body.record.matched_rule_ids).toEqual([`rule-${MAX_RULES - 1}`]);
});
