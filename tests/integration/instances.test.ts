// Three servers, each in a process of its own. This process holds a bare gate, with no jobs, to vote and to look.
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readSettings } from "@/lib/server/config";
import { openGate } from "@/lib/server/gate";
import { createKeys } from "@/lib/server/keys";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { revokeAgent } from "@/lib/server/services/agents/revoke-agent";
import { setAgent } from "@/lib/server/services/agents/set-agent";
import { setRateLimit } from "@/lib/server/services/agents/set-rate-limit";
import { vote } from "@/lib/server/services/approvals/vote";
import { freeze, unfreeze } from "@/lib/server/services/freeze/freeze";
import { setDisabled } from "@/lib/server/services/people/change-user";
import { publishPolicy } from "@/lib/server/services/policy/publish-policy";
import { agentClient } from "../support/agent";
import { install } from "../support/installation";
import { expectAllLogged, expectWholeLog, keepDeciding } from "../support/log-check";
import { METRICS_ENV, scrape } from "../support/metrics";
import { cli } from "../support/process";
import { POLICY } from "../support/samples";
import { POSTGRES_URL } from "../support/storage";

const LIST = { capability: "fw.list" };
const BAN = { capability: "fw.ban", args: { ip: "x" } };
const CHECK_EVERY_MS = 3000;
const until = (condition) => expect.poll(condition, { timeout: 60_000, interval: 20 }).toBe(true);

describe.runIf(POSTGRES_URL)("three instances on one PostgreSQL", () => {
  let installation, gate, servers, agents, reviewer;

  beforeAll(async () => {
    installation = await install({ prepare: async ({ addUser }) => (reviewer = await addUser("r@example.com")) });
    const env = { ...METRICS_ENV, COUNTERSIGN_CHECK_EVERY: `${CHECK_EVERY_MS / 1000}s` };
    const running = await Promise.all([1, 2, 3].map(() => installation.run({ env })));
    [servers, agents] = [running.map(({ server }) => server), running.map(({ agent }) => agent)];
    gate = await openGate(readSettings(installation.storage.env), "http://localhost");
  });
  afterAll(() => gate.close().finally(installation.remove));

  const publish = (text) => publishPolicy(gate, OPERATOR, { file: { name: "p.yml", text }, acceptFindings: true });
  const approve = ({ id, intention_hash }) =>
    vote(gate, reviewer, { id, intentionHash: intention_hash, verdict: "approve" });
  const setReviewerDisabled = (disabled) => setDisabled(gate, OPERATOR, { email: reviewer.email, disabled });
  async function newAgent(name, owner = undefined) {
    const { apiKey } = await addAgent(gate, OPERATOR, { name, owner });
    return servers.map(({ url }) => agentClient(url, apiKey));
  }

  test("write one log without a gap, and each counts its own share", async () => {
    const answers = await keepDeciding(agents, LIST, { connections: 24, most: 600 }).finished;
    expect(new Set(answers.map(({ body }) => body.log_index)).size).toBe(600);
    expectAllLogged(answers, await expectWholeLog(gate));
    const shares = await Promise.all(
      servers.map(async ({ url }) => (await scrape(url))['decisions_total{decision="allow"}']),
    );
    expect(Math.min(...shares)).toBeGreaterThan(0);
    expect(shares.reduce((sum, share) => sum + share)).toBe(600);
  });

  test("open one approval for one key, wake on a vote made elsewhere, and let one of many consume it", async () => {
    const asked = await Promise.all(agents.map((agent) => agent.decide(BAN, { "idempotency-key": "once" })));
    expect(new Set(asked.map(({ body }) => body.approval.id)).size).toBe(1);
    const { approval } = asked[0].body;
    const heard = [];
    for (const agent of agents) void agent.approval(approval.id, 55).then(({ body }) => heard.push(body.state));
    await Promise.all(agents.map((agent) => agent.approval(approval.id, 0.3)));
    await approve(approval);
    // Far short of the wait, whose end would show the vote without any waking.
    await expect.poll(() => heard, { timeout: 15_000 }).toEqual(["approved", "approved", "approved"]);

    const consumes = await Promise.all(Array.from({ length: 51 }, (_, at) => agents[at % 3].consume(approval.id, BAN)));
    expect(consumes.map(({ body }) => body.code ?? body.state).sort()).toEqual([
      ...Array(50).fill("already_consumed"),
      "consumed",
    ]);
  });

  test.each([
    ["policy_published", () => publish("rules: []"), () => publish(POLICY), "no_matching_rule"],
    ["frozen", () => freeze(gate, OPERATOR, {}), () => unfreeze(gate, OPERATOR, {}), "frozen"],
    ["agent_revoked", (name) => revokeAgent(gate, OPERATOR, { name }), () => {}, "unauthorized"],
    ["agent_changed", (name) => setAgent(gate, OPERATOR, { name, scopes: ["mail.*"] }), () => {}, "out_of_scope"],
    ["user_changed", () => setReviewerDisabled(true), () => setReviewerDisabled(false), "unauthorized"],
  ])("allow nothing after %s, though all are under load", async (type, change, undo, refusal) => {
    const clients = await newAgent(type, reviewer.email);
    const load = keepDeciding(clients, LIST, { connections: 12 });
    await until(() => load.answers.length >= 60);
    await change(type);
    const next = await Promise.all(clients.map((client) => client.decide(LIST)));
    const answers = await load.stop();
    const entries = await expectWholeLog(gate);
    await undo();
    expect(next.map(({ body }) => body.code ?? body.record.reason_codes[0])).toEqual([refusal, refusal, refusal]);
    const allowedAt = answers.filter(({ body }) => body.decision === "allow").map(({ body }) => body.log_index);
    expect(Math.max(...allowedAt)).toBeLessThan(entries.findLastIndex((entry) => entry.type === type));
    expectAllLogged(answers, entries);
  });

  test("each grant a rate limit in full, and all drop it at once", async () => {
    const clients = await newAgent("limited");
    await setRateLimit(gate, OPERATOR, { name: "limited", limit: "2/d" });
    await Promise.all(servers.map(({ url }) => fetch(`${url}/healthz`)));
    const round = () => Promise.all(clients.map(async (client) => (await client.decide(LIST)).status));
    expect([await round(), await round(), await round()]).toEqual(
      [200, 200, 429].map((status) => Array(3).fill(status)),
    );
    await setRateLimit(gate, OPERATOR, { name: "limited", limit: "none" });
    expect(await round()).toEqual([200, 200, 200]);
  });

  test("do each job's work once: expiries, counts and scheduled checks", async () => {
    const brief = { capability: "fw.ban_briefly", args: { ip: "x" } };
    const asked = await keepDeciding(agents, brief, { connections: 3, most: 12 }).finished;
    await until(async () => (await gate.db.approval.count({ where: { state: "expired" } })) === 12);
    await until(async () => (await gate.db.logEntry.count({ where: { type: "log_checked" } })) >= 3);
    const entries = await expectWholeLog(gate);
    const ofType = (wanted) => entries.filter(({ type }) => type === wanted);
    expect(
      ofType("approval_expired")
        .map(({ approval_id }) => approval_id)
        .sort(),
    ).toEqual(asked.map(({ body }) => body.approval.id).sort());

    const checks = ofType("log_checked");
    expect(checks.filter(({ fault_count }) => fault_count > 0)).toEqual([]);
    const pauses = checks.slice(1).map(({ at }, before) => Date.parse(at) - Date.parse(checks[before].at));
    expect(Math.min(...pauses)).toBeGreaterThanOrEqual(CHECK_EVERY_MS);

    await until(async () => (await gate.db.tallyCursor.findFirst()).nextIndex >= entries.length);
    const { _sum } = await gate.db.ruleHit.aggregate({ _sum: { count: true } });
    expect(Number(_sum.count)).toBe(ofType("decision").length);
  });

  test("are joined by no instance with other keys or none", async () => {
    const path = join(installation.storage.folder, "other-keys.json");
    const env = { ...installation.storage.env, COUNTERSIGN_KEYS_FILE: path };
    const refusal = (text) => ({ code: 2, stdout: "", stderr: expect.stringContaining(text) });
    expect(await cli(["serve", "--port", "0"], { env })).toEqual(refusal("is missing"));
    await createKeys(path);
    expect(await cli(["serve", "--port", "0"], { env })).toEqual(refusal("keys belong to another log"));
    for (const agent of agents) expect((await agent.decide(LIST)).status).toBe(200);
  });
});
