// Each test edits the database as its owner could, with the triggers off.
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { hashApiKey } from "@/lib/server/services/agents/authenticate";
import { acknowledgeAlarms, listAlarms } from "@/lib/server/services/alarms/open-alarms";
import { reviewApproval } from "@/lib/server/services/approvals/review";
import { agentClient } from "../support/agent";
import { startInstance } from "../support/instance";

const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" } };

let instance, agent, reviewer, approval;
beforeEach(async () => {
  instance = await startInstance();
  agent = await instance.addAgent();
  reviewer = await instance.addUser("reviewer@example.com");
  approval = (await agent.decide(BAN)).body.approval;
});
afterEach(() => instance.stop());

const approve = () => instance.approve(reviewer, approval);
const setApproved = (extra = "") =>
  instance.tamper(`UPDATE approvals SET state = 'approved' ${extra} WHERE id = $1`, approval.id);
const hide = (type) => instance.tamper("DELETE FROM log_entries WHERE type = $1", type);
const decisionBatch = "(SELECT log_index FROM approvals ORDER BY log_index LIMIT 1)";

async function restart() {
  const { storage } = instance;
  await instance.stop({ keepStorage: true });
  instance = await startInstance({ storage, ownsStorage: true });
  agent = agentClient(instance.url, agent.apiKey);
}

describe("no grant is given, and an alarm is raised once, when", () => {
  test.each([
    ["a pending request is set to approved", () => setApproved()],
    ["a rejected request is set to approved", () => instance.reject(reviewer, approval).then(() => setApproved())],
    [
      "a cancelled approval is set back",
      () =>
        approve()
          .then(() => agent.cancel(approval.id))
          .then(() => setApproved()),
    ],
    [
      "a consumed approval is set back",
      () =>
        approve()
          .then(() => agent.consume(approval.id, BAN))
          .then(() => setApproved()),
    ],
    [
      "a consumed approval is set back and its entry hidden",
      () =>
        approve()
          .then(() => agent.consume(approval.id, BAN))
          .then(() => hide("approval_consumed"))
          .then(() => setApproved()),
    ],
    ["the deadline is extended", () => approve().then(() => setApproved(", deadline = deadline + interval '1 day'"))],
    [
      "a rejection is rewritten as an approval",
      async () => {
        await instance.reject(reviewer, approval);
        await instance.tamper(`UPDATE log_batches SET entries = replace(entries, '"reject"', '"approve"')`);
        await setApproved();
      },
    ],
    [
      "another request's vote is passed off as its own",
      async () => {
        await instance.approve(reviewer, (await agent.decide(BAN)).body.approval);
        await instance.tamper("UPDATE log_entries SET request = $1::uuid WHERE type = 'vote'", approval.id.slice(4));
        await setApproved();
      },
    ],
    [
      "the stored intention is edited",
      () =>
        approve().then(() =>
          instance.tamper(
            `UPDATE log_batches SET attachments = set_byte(attachments, 60, get_byte(attachments, 60) # 1) WHERE first_index = ${decisionBatch}`,
          ),
        ),
    ],
    [
      "the stored intention is blanked",
      () =>
        approve().then(() =>
          instance.tamper(`UPDATE log_batches SET attachments = NULL WHERE first_index = ${decisionBatch}`),
        ),
    ],
    [
      "the stored policy is edited",
      () =>
        approve().then(() =>
          instance.tamper("UPDATE policy_versions SET document = replace(document, 'require_approval', 'allow')"),
        ),
    ],
  ])("%s", async (_, edit) => {
    await edit();
    for (let attempt = 0; attempt < 2; attempt++) {
      const { body } = await agent.consume(approval.id, BAN);
      expect(body).toMatchObject({ status: 409, code: "integrity_failure" });
    }
    expect(await listAlarms(instance.gate)).toMatchObject([
      { subject: approval.id, message: expect.stringMatching(/^Integrity check failed/) },
    ]);
  });
});

test("an edited approval is not shown for review, holds up no other, and its alarm can be acknowledged", async () => {
  await instance.tamper("UPDATE approvals SET capability = 'fw.list', deadline = now()");
  await expect(reviewApproval(instance.gate, reviewer, approval)).rejects.toMatchObject({ code: "integrity_failure" });
  const other = (await agent.decide({ capability: "fw.ban_briefly", args: { ip: "x" } })).body.approval;
  await expect
    .poll(async () => (await instance.entries()).at(-1), { timeout: 10_000 })
    .toMatchObject({ type: "approval_expired", approval_id: other.id });
  const [alarm] = await listAlarms(instance.gate);
  await acknowledgeAlarms(instance.gate, OPERATOR, { throughIndex: alarm.index });
  expect(await listAlarms(instance.gate)).toEqual([]);
});

test("an account promoted by SQL cannot vote", async () => {
  const auditor = await instance.addUser("auditor@example.com", ["auditor"]);
  await instance.tamper("UPDATE users SET roles = '{reviewer}'");
  await expect(instance.approve(auditor, approval)).rejects.toMatchObject({ code: "forbidden" });
});

test("an idempotency key pointed at another agent's allow replays nothing", async () => {
  const allowed = (await (await instance.addAgent()).decide({ capability: "fw.list" })).body;
  await agent.decide({ capability: "fw.wipe" }, { "idempotency-key": "k" });
  await instance.tamper("UPDATE idempotency_keys SET log_index = $1", allowed.log_index);
  expect((await agent.decide({ capability: "fw.wipe" }, { "idempotency-key": "k" })).body.code).toBe(
    "integrity_failure",
  );
});

describe("an edited configuration", () => {
  test.each([
    ["policy", "UPDATE policy_versions SET document = replace(document, 'block', 'allow')"],
    ["policy history", "DELETE FROM policy_versions"],
    ["catalog", "UPDATE catalog_namespaces SET document = replace(document, '\"ip\"', '')"],
    ["key", `UPDATE agent_keys SET hash = '${hashApiKey("cs_planted")}'`],
  ])("is never loaded: %s", async (_, sql) => {
    await instance.tamper(sql);
    await restart();
    for (const client of [agent, agentClient(instance.url, "cs_planted")]) {
      expect((await client.decide({ capability: "fw.wipe" })).body).toMatchObject({
        status: 503,
        code: "log_compromised",
      });
    }
    expect((await fetch(`${instance.url}/healthz`)).status).toBe(503);
    expect(await listAlarms(instance.gate)).toMatchObject([
      { index: null, message: expect.stringContaining("edited in the database") },
    ]);
  });

  test("is not sealed by the next honest change, and work resumes once it is undone", async () => {
    await instance.tamper("UPDATE agent_keys SET hash = 'x' || hash");
    await expect(instance.addAgent()).rejects.toMatchObject({ code: "log_compromised" });
    expect(await listAlarms(instance.gate)).toMatchObject([{ index: null }]);
    await instance.tamper("UPDATE agent_keys SET hash = substr(hash, 2)");
    await instance.addAgent();
    expect((await agent.decide({ capability: "fw.list" })).body.decision).toBe("allow");
    expect(await listAlarms(instance.gate)).toEqual([]);
  });
});

describe("the head", () => {
  test("is not extended once edited", async () => {
    await instance.tamper("UPDATE log_head SET seal = sha256(seal)");
    expect((await agent.decide({ capability: "fw.list" })).body).toMatchObject({
      status: 503,
      code: "log_compromised",
    });
  });

  test("is not extended once rolled back under a running server", async () => {
    await instance.tamper("CREATE TABLE backup AS SELECT * FROM log_head");
    await agent.decide({ capability: "fw.list" });
    await instance.tamper("DELETE FROM log_head");
    await instance.tamper("INSERT INTO log_head SELECT * FROM backup");
    await instance.tamper("DELETE FROM log_batches WHERE first_index >= (SELECT size FROM backup)");
    await instance.tamper("DELETE FROM log_entries WHERE index >= (SELECT size FROM backup)");
    for (let attempt = 0; attempt < 2; attempt++) {
      expect((await agent.decide({ capability: "fw.list" })).body.detail).toMatch(/rolled back/);
    }
    expect((await fetch(`${instance.url}/healthz`)).status).toBe(503);
  });

  test("stops the start when the last entries are gone", async () => {
    await instance.tamper("DELETE FROM log_batches WHERE first_index = (SELECT max(first_index) FROM log_batches)");
    await expect(restart()).rejects.toThrow(/signed at \d+ entries, but the database holds/);
    await instance.storage.remove();
  });
});

test("triggers refuse ordinary edits", async () => {
  const edits = [
    "UPDATE log_batches SET entries = ''",
    "DELETE FROM log_batches",
    "TRUNCATE log_entries",
    "UPDATE log_entries SET agent = ''",
    "DELETE FROM log_head",
    "DELETE FROM consumptions",
    "UPDATE policy_versions SET digest = ''",
  ];
  for (const sql of edits) await expect(instance.gate.db.$executeRawUnsafe(sql)).rejects.toThrow(/append-only/);
});
