import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { backtestPolicy } from "@/lib/server/services/backtest/backtest-policy";
import { codeOf, file } from "../support/governance";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";
import { POLICY } from "../support/samples";

const CHANGED = `rules:
  - { id: private, match: { capability: fw.ban, args: { ip: { op: cidr_in, value: [10.0.0.0/8] } } }, effect: allow }
  - { id: bans, match: { capability: fw.ban }, effect: require_approval }
  - { id: staging, match: { capability: fw.list, context: { environment: { op: eq, value: staging } } }, effect: allow }`;

let instance, agent, midpoint, firstIndex;
beforeAll(async () => {
  instance = await startInstance();
  agent = await instance.addAgent();
  const ban = (ip) => agent.decide({ capability: "fw.ban", args: { ip } });
  firstIndex = (await ban("10.0.0.1")).body.log_index;
  for (const ip of ["10.0.0.2", "203.0.113.9"]) await ban(ip);
  await sleep(5);
  midpoint = new Date().toISOString();
  for (const environment of ["staging", "production"])
    await agent.decide({ capability: "fw.list", context: { environment } });
});
afterAll(() => instance.stop());

const user = (...roles) => ({ kind: "user", email: "someone@example.com", roles, groups: [] });

async function run(text, period = {}, actor = OPERATOR) {
  const events = [];
  for await (const event of backtestPolicy(instance.gate, actor, { file: file(text), ...period })) events.push(event);
  expect(events[0]).toEqual({ done: 0, total: events.at(-1).done });
  return events.at(-1).report;
}

test("the policy that made the decisions changes none", async () => {
  expect(await run(POLICY)).toMatchObject({ total: 5, unchanged: 5, groups: [] });
});

test("changes are counted by transition and by rule, with examples", async () => {
  expect(await run(CHANGED)).toMatchObject({
    total: 5,
    unchanged: 2,
    looser: 2,
    tighter: 1,
    transitions: [
      { from: "require_approval", to: "allow", count: 2 },
      { from: "allow", to: "block", count: 1 },
    ],
    groups: [
      {
        ruleId: "private",
        examples: [{ logIndex: firstIndex, args: '{"ip":"10.0.0.1"}' }, { logIndex: firstIndex + 1 }],
      },
      { ruleId: null, examples: [{ capability: "fw.list", agent: agent.name }] },
    ],
  });
});

test("an approval's terms are compared with the logged ones, and each direction is listed by itself", async () => {
  const terms = `rules:
  - { match: { capability: fw.ban, args: { ip: { op: eq, value: 10.0.0.1 } } }, effect: approve, approval: { ttl: 900 } }
  - { match: { capability: fw.ban }, effect: approve, approval: { quorum: 2 } }
  - { match: { capability: fw.list }, effect: allow }`;
  const same = { from: "require_approval", to: "require_approval" };
  expect((await run(terms)).transitions).toEqual([
    { ...same, direction: "looser", count: 1 },
    { ...same, direction: "tighter", count: 2 },
  ]);
});

test("argument values go only to those who may read intentions", async () => {
  expect(JSON.stringify(await run(CHANGED, {}, user("admin")))).not.toContain("10.0.0.");
  expect(JSON.stringify(await run(CHANGED, {}, user("auditor")))).toContain("10.0.0.1");
  expect(await codeOf(run(CHANGED, {}, user("reviewer")))).toBe("forbidden");
});

test("a period selects decisions by their time, in any zone", async () => {
  const eastern = new Date(Date.parse(midpoint) + 2 * 3_600_000).toISOString().replace("Z", "+02:00");
  expect(await run(CHANGED, { to: midpoint })).toMatchObject({ total: 3, looser: 2, tighter: 0 });
  expect(await run(CHANGED, { from: eastern })).toMatchObject({ total: 2, looser: 0, tighter: 1 });
  expect(await run(CHANGED, { to: "2020-01-01T00:00:00Z" })).toMatchObject({ total: 0 });
  expect(await codeOf(run(CHANGED, { from: midpoint, to: "2020-01-01T00:00:00Z" }))).toBe("invalid_request");
});

test("the command reports, hides values unless asked, and fails on request", async () => {
  const path = join(instance.storage.folder, "policy.yml");
  const command = (...flags) => cli(["policy", "backtest", path, ...flags], { env: instance.storage.env });
  writeFileSync(path, CHANGED);
  const { code, stdout } = await command();
  expect(code).toBe(0);
  expect(stdout).toContain(
    "5 decisions replayed: 2 unchanged, 2 looser, 1 tighter\nlooser: 2 require_approval -> allow by private",
  );
  expect(stdout).not.toContain("10.0.0.1");
  expect(await command("--arguments", "--fail-on", "looser")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("10.0.0.1"),
  });
  const later = await command("--from", midpoint, "--fail-on", "looser", "--json");
  expect([later.code, JSON.parse(later.stdout).tighter]).toEqual([0, 1]);
  writeFileSync(path, "rules: [{ efect: allow }]");
  expect(await command()).toMatchObject({ code: 2, stderr: expect.stringContaining("policy.yml:1:") });
});

test("erased intentions, and requests that the pending limit turned away, are skipped", async () => {
  await instance.gate.db.logBatch.update({ where: { firstIndex }, data: { attachments: null } });
  const flood = await instance.addAgent();
  for (let count = 0; count < 102; count++) await flood.decide({ capability: "fw.ban", args: { ip: "203.0.113.9" } });
  expect(await run(CHANGED)).toMatchObject({ total: 104, looser: 1, skipped: { erased: 1, overruled: 2 } });
});

test("the command fails on request if it had to skip every decision, but not if there were none", async () => {
  const path = join(instance.storage.folder, "policy.yml");
  const gate = (to) => cli(["policy", "backtest", path, "--to", to, "--fail-on", "any"], { env: instance.storage.env });
  writeFileSync(path, POLICY);
  await instance.gate.db.logBatch.updateMany({ data: { attachments: null } });
  expect(await gate(midpoint)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Every decision was skipped"),
  });
  expect(await gate("2020-01-01")).toMatchObject({ code: 0 });
});

test("a keyed retry that was blocked with already_granted is skipped", async () => {
  const retry = () => agent.decide({ capability: "fw.list", grant: true }, { "idempotency-key": "granted" });
  await retry();
  const stricter = POLICY.replace("effect: allow", "effect: require_approval");
  await instance.publish(stricter);
  const { record } = (await retry()).body;
  expect(record.reason_codes).toEqual(["already_granted"]);
  expect(await run(stricter, { from: record.evaluated_at })).toMatchObject({ looser: 0, skipped: { overruled: 1 } });
});
