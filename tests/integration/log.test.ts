import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { checkConsistency } from "@/lib/evidence/proof";
import { readAttachments } from "@/lib/server/log/attachments";
import { proveEntries } from "@/lib/server/log/entries";
import { readConsistencyProof } from "@/lib/server/log/proofs";
import { scanBatches } from "@/lib/server/log/scan";
import { searchLog } from "@/lib/server/log/search";
import { OPERATOR } from "@/lib/server/services/actor";
import { authenticateAgent } from "@/lib/server/services/agents/authenticate";
import { decide } from "@/lib/server/services/decisions/decide";
import { freeze, unfreeze } from "@/lib/server/services/freeze/freeze";
import { startInstance } from "../support/instance";
import { expectAllLogged, expectWholeLog, keepDeciding } from "../support/log-check";
import { POLICY } from "../support/samples";

const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" } };

let instance, agent;
beforeAll(async () => {
  instance = await startInstance();
  agent = await instance.addAgent();
});
afterAll(() => instance.stop());

test("concurrent decisions share commits and form one gapless history", async () => {
  const answers = await keepDeciding([agent], { capability: "fw.list" }, { connections: 32, most: 1200 }).finished;
  expectAllLogged(answers, await expectWholeLog(instance.gate));
  expect(answers).toHaveLength(1200);
  expect(await instance.gate.db.logBatch.count()).toBeLessThan(1200);
});

test("every entry has a proof and its intention, and every earlier head is consistent with the last", async () => {
  const heads = [];
  for (let round = 1; round <= 6; round++) {
    heads.push((await instance.gate.log.view()).head);
    await keepDeciding([agent], { capability: "fw.list", args: { round } }, { most: round * 3 }).finished;
  }
  const view = await instance.gate.log.view();
  const proved = await proveEntries(view, [...Array(view.head.size).keys()]);
  const attachments = await readAttachments(view, proved);
  expect(attachments.map(Boolean)).toEqual(proved.map(({ entry }) => entry.type === "decision"));
  expect(attachments.at(-1).fields.intention.args).toEqual({ round: 6 });
  for (const head of heads) {
    expect(checkConsistency(head, view.head, await readConsistencyProof(view.db, head.size, view.head.size))).toBe(
      true,
    );
  }
});

test("no decision is logged under a policy older than the last one published before it", async () => {
  const load = keepDeciding([agent], { capability: "fw.list" });
  for (let round = 0; round < 10; round++) {
    await instance.publish(round % 2 === 0 ? "rules: []" : POLICY);
    expect((await agent.decide({ capability: "fw.list" })).body.decision).toBe(round % 2 === 0 ? "block" : "allow");
  }
  expect(new Set((await load.stop()).map(({ status }) => status))).toEqual(new Set([200]));
  let inForce;
  const late = (await instance.entries()).filter((entry) => {
    if (entry.type === "policy_published") inForce = entry.policy_digest;
    return entry.type === "decision" && entry.record.policy_digest !== inForce;
  });
  expect(late).toEqual([]);
});

test("a request that was evaluated before a freeze opens no approval after it", async () => {
  const { gate } = instance;
  const actor = await authenticateAgent(gate, agent.apiKey);
  await gate.log.configuration();
  const busy = gate.log.transact(() => vi.waitUntil(() => gate.log.waiting.transactions === 2));
  // Both wait for the lock, the freeze first, while the request is evaluated as if there were none.
  const freezing = freeze(gate, OPERATOR, {});
  const asking = decide(gate, actor, BAN);
  await Promise.all([busy, freezing]);
  const { record } = await asking;
  await unfreeze(gate, OPERATOR, {});
  expect(record).toMatchObject({ decision: "block", reason_codes: ["frozen"] });
});

test.each([[{ capability: "fw.list" }], [BAN]])("%j is not answered when its commit fails", async (request) => {
  const before = await instance.entries();
  // Deferred, so every statement succeeds and only the commit does not.
  await instance.gate.db.$executeRaw`
    CREATE CONSTRAINT TRIGGER fail_commit AFTER INSERT ON log_batches INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION refuse_change()`;
  const refused = await agent.decide(request);
  await instance.gate.db.$executeRaw`DROP TRIGGER fail_commit ON log_batches`;
  expect(refused.status).toBeGreaterThanOrEqual(500);
  expect(await instance.entries()).toEqual(before);
  expectAllLogged([await agent.decide(request)], await expectWholeLog(instance.gate));
});

test("a scan from the middle of a batch covers its range once, large intentions included", async () => {
  for (let count = 0; count < 3; count++)
    await agent.decide({ capability: "fw.list", rationale: "x".repeat(1_500_000) });
  const { db, head } = await instance.gate.log.view();
  const { firstIndex } = await db.logBatch.findFirst({ where: { count: { gt: 1 } } });
  const indexes = [];
  for await (const batch of scanBatches(db, { from: Number(firstIndex) + 1, to: head.size, attachments: true })) {
    indexes.push(...batch.lines.map((_, at) => batch.firstIndex + at));
  }
  expect(indexes).toEqual([...Array(head.size).keys()].slice(Number(firstIndex)));
});

test("each search filter finds exactly the entries that a plain scan does", async () => {
  const other = await instance.addAgent();
  const reviewer = await instance.addUser("reviewer@example.com");
  const correlation = { correlation_id: "case-1", trace_id: "4bf92f3577b34da6a3ce929d0e0e4736" };
  const { record, approval } = (await other.decide({ capability: "fw.ban", args: { ip: "x" }, correlation })).body;
  const plain = (await agent.decide({ capability: "fw.wipe" })).body.record;
  await instance.approve(reviewer, approval);
  const change = { type: "user_changed", email: reviewer.email, roles: [], groups: [], disabled: true };
  await instance.gate.log.transact(async (transaction) =>
    transaction.append({ ...change, actor: "user:first@example.com", approved_by: "second@example.com" }),
  );
  const entries = await instance.entries();
  const [from, to] = [entries[300].at, entries[900].at];
  const cases = [
    [{ types: ["vote", "policy_published"] }, (entry) => ["vote", "policy_published"].includes(entry.type)],
    [
      { outcome: "block", capability: "fw.list" },
      (entry) => entry.record?.decision === "block" && entry.capability === "fw.list",
    ],
    [{ agent: other.name }, (entry) => entry.actor === `agent:${other.name}` || entry.agent === other.name],
    [{ rule: "never" }, (entry) => entry.record?.matched_rule_ids[0] === "never"],
    [{ person: reviewer.email }, (entry) => entry.type === "vote" || entry.email === reviewer.email],
    [{ person: "first@example.com" }, (entry) => entry.type === "user_changed"],
    [{ person: "second@example.com" }, (entry) => entry.type === "user_changed"],
    [{ correlation: "case-1" }, (entry) => entry.record?.decision_id === record.decision_id],
    [{ correlation: plain.correlation.correlation_id }, (entry) => entry.record?.decision_id === plain.decision_id],
    [{ trace: correlation.trace_id }, (entry) => entry.record?.decision_id === record.decision_id],
    [{ digest: record.inputs_digest }, (entry) => entry.record?.decision_id === record.decision_id],
    [{ decision: approval.id }, (entry) => (entry.record ?? entry).decision_id === record.decision_id],
    [{ from, to }, (entry) => entry.at >= from && entry.at < to],
  ];
  for (const [filter, matches] of cases) {
    const expected = entries.flatMap((entry, index) => (matches(entry) ? index : []));
    expect(expected.length, JSON.stringify(filter)).toBeGreaterThan(0);
    expect(
      await searchLog(instance.gate.db, filter, { before: entries.length, order: "oldest", limit: 100_000 }),
    ).toEqual(expected);
  }
});
