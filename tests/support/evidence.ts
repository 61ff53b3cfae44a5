import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cli } from "./process";

let names = 0;

/** The export and verify commands, aimed at one installation. */
export async function evidenceCommands({ env, folder }) {
  const run = (...args) => cli(args, { env });
  const key = (await run("key", "show")).stdout.trim();
  const freshPath = (ending = "") => join(folder, `export-${++names}${ending}`);
  return {
    run,
    key,
    freshPath,
    /** Resolves to the path of an export that succeeded. */
    async exported(ending = "", ...flags) {
      const path = freshPath(ending);
      const { code, stderr } = await run("export", "--out", path, ...flags);
      expect(code, stderr).toBe(0);
      return path;
    },
    /** Resolves to the JSON report and the exit status. */
    async verify(path, ...flags) {
      const { code, stdout, stderr } = await cli(["verify", path, "--key", key, "--json", ...flags]);
      return { exit: code, ...(stdout ? JSON.parse(stdout) : { stderr }) };
    },
  };
}

export const readJsonLines = (...path) =>
  readFileSync(join(...path), "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export const SECRET_ADDRESS = "203.0.113.9";

/** One decision of each outcome, an approval that is used and one that is rejected. */
export async function tellStory(instance) {
  const agent = await instance.addAgent("guard");
  const reviewer = await instance.addUser("ana@example.com");
  const ban = { capability: "fw.ban", args: { ip: SECRET_ADDRESS } };
  const decide = async (body) => (await agent.decide(body)).body;
  const allowed = await decide({ capability: "fw.list", rationale: 'Café, "quoted",\nand 😀' });
  await decide({ capability: "fw.reload" });
  await decide({ capability: "fw.wipe" });
  const used = await decide(ban);
  await instance.approve(reviewer, used.approval);
  expect((await agent.consume(used.approval.id, ban)).status).toBe(200);
  await agent.outcome(used.record.decision_id, { status: "succeeded" });
  await instance.reject(reviewer, (await decide(ban)).approval, "=1+1");
  return { agent, reviewer, allowed, used };
}
