import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { describeFreezeResult } from "@/lib/contracts/freezes";
import { OPERATOR } from "@/lib/server/services/actor";
import { consumeApproval } from "@/lib/server/services/approvals/consume";
import { authenticateAgent } from "@/lib/server/services/agents/authenticate";
import { decide } from "@/lib/server/services/decisions/decide";
import { freeze, unfreeze } from "@/lib/server/services/freeze/freeze";
import { freezeStatus } from "@/lib/server/services/freeze/list-freezes";
import { agentClient } from "../support/agent";
import { evidenceCommands } from "../support/evidence";
import { startInstance } from "../support/instance";
import { keepDeciding } from "../support/log-check";
import { POLICY } from "../support/samples";

const READ = { capability: "fw.list" };
const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" } };

let instance, gate, agent, other, reviewer, commands;
beforeAll(async () => {
  ({ gate } = instance = await startInstance());
  [agent, other] = [await instance.addAgent(), await instance.addAgent()];
  reviewer = await instance.addUser("ana@example.com");
  commands = await evidenceCommands(instance.storage);
});
afterEach(async () => {
  for (const { agent } of (await freezeStatus(gate, OPERATOR)).freezes)
    await unfreeze(gate, OPERATOR, { agent: agent ?? undefined });
});
afterAll(() => instance.stop());

const ask = async (client = agent) => (await client.decide(BAN)).body.approval;
const codesOf = async (client, headers) => (await client.decide(READ, headers)).body.record.reason_codes;

test("a freeze blocks one agent, ends its open approvals for good and wakes it", async () => {
  const [pending, approved, spared] = [await ask(), await ask(), await ask(other)];
  await instance.approve(reviewer, approved);
  const waiting = agent.approval(pending.id, 30);
  await freeze(gate, reviewer, { agent: agent.name, note: "Looping" });
  expect((await waiting).body.state).toBe("cancelled");
  expect([await codesOf(agent), await codesOf(other)]).toEqual([["frozen"], ["rule_matched"]]);
  expect((await agent.decide(BAN)).body).toMatchObject({ decision: "block", record: { matched_rule_ids: [] } });
  expect((await freezeStatus(gate, reviewer)).freezes).toMatchObject([
    { agent: agent.name, by: reviewer.email, note: "Looping" },
  ]);

  await expect(unfreeze(gate, reviewer, { agent: agent.name })).rejects.toMatchObject({ code: "forbidden" });
  await unfreeze(gate, OPERATOR, { agent: agent.name });
  expect(await codesOf(agent)).toEqual(["rule_matched"]);
  await expect(instance.approve(reviewer, pending)).rejects.toMatchObject({ code: "approval_cancelled" });
  expect((await agent.consume(approved.id, BAN)).body.code).toBe("approval_cancelled");
  expect([await instance.approve(reviewer, spared), await instance.approve(reviewer, await ask())]).toEqual(
    Array(2).fill({ state: "approved" }),
  );
});

test("an approval is void from the freeze's commit, before its cancellation is logged", async () => {
  const approval = await ask();
  await instance.approve(reviewer, approval);
  const actor = await authenticateAgent(gate, agent.apiKey);
  // Transactions run in the order asked, so this one comes between the freeze and its clearing up.
  const [, used] = await Promise.allSettled([
    freeze(gate, OPERATOR, {}),
    consumeApproval(gate, actor, approval.id, BAN),
  ]);
  expect(used.reason.code).toBe("approval_cancelled");
});

test("a replayed allow is block after a freeze", async () => {
  const key = { "idempotency-key": "once" };
  expect(await codesOf(agent, key)).toEqual(["rule_matched"]);
  await freeze(gate, reviewer, {});
  expect(await codesOf(agent, key)).toEqual(["frozen"]);
  await unfreeze(gate, OPERATOR, {});
  expect(await codesOf(agent, key)).toEqual(["rule_matched"]);
});

const retryWithKey = (request, key) => async () => (await agent.decide(request, { "idempotency-key": key })).body;

test.each([
  ["allow", { ...READ, grant: true }],
  ["require_approval", BAN],
])("a key first used during a freeze gets one %s after it is lifted", async (decision, request) => {
  const retry = retryWithKey(request, decision);
  await freeze(gate, reviewer, {});
  const blocked = await retry();
  expect([blocked.record.reason_codes, await retry()]).toEqual([["frozen"], blocked]);
  await unfreeze(gate, OPERATOR, {});
  const [first, ...others] = await Promise.all(Array.from({ length: 5 }, retry));
  expect([first.decision, others]).toEqual([decision, Array(4).fill(first)]);

  await freeze(gate, reviewer, {});
  await retry();
  await unfreeze(gate, OPERATOR, {});
  const last = await retry();
  expect([last.record, last.log_index, last.grant]).toEqual([first.record, first.log_index, first.grant]);
});

test("a freeze lifted in the middle of a keyed retry yields no second grant", async () => {
  const request = { ...READ, grant: true };
  const actor = await authenticateAgent(gate, agent.apiKey);
  const first = await decide(gate, actor, request, { idempotencyKey: "race" });
  await freeze(gate, reviewer, {});
  const frozenConfiguration = await gate.log.configuration();
  const spy = vi.spyOn(gate.log, "configuration").mockImplementationOnce(async () => {
    await unfreeze(gate, OPERATOR, {});
    return frozenConfiguration;
  });
  const second = await decide(gate, actor, request, { idempotencyKey: "race" });
  expect(spy).toHaveBeenCalled();
  spy.mockRestore();
  expect(second).toEqual(first);
});

test("a key that has a grant opens no approval under a stricter policy", async () => {
  const retry = retryWithKey({ ...READ, grant: true }, "stricter");
  expect((await retry()).decision).toBe("allow");
  await instance.publish(POLICY.replace("effect: allow", "effect: require_approval"));
  const second = await retry();
  await instance.publish(POLICY);
  expect([second.record.reason_codes, second.approval, second.grant]).toEqual([
    ["already_granted"],
    undefined,
    undefined,
  ]);
});

test("a second freeze names the freeze in force and keeps its own note", async () => {
  const scope = { agent: agent.name };
  await freeze(gate, OPERATOR, { ...scope, note: "Lifted earlier" });
  await unfreeze(gate, OPERATOR, scope);
  await freeze(gate, OPERATOR, { agent: other.name });
  expect(describeFreezeResult(await freeze(gate, reviewer, { ...scope, note: "Looping" }))).toBe(
    `Froze ${agent.name}.`,
  );
  expect(describeFreezeResult(await freeze(gate, OPERATOR, { ...scope, note: "Its key leaked" }))).toMatch(
    /was already frozen by ana@example.com at .* UTC. Your note was added/,
  );
  expect(describeFreezeResult(await freeze(gate, OPERATOR, scope))).toMatch(/already frozen .* Nothing changed/);
  expect((await freezeStatus(gate, reviewer)).freezes).toMatchObject([
    { ...scope, by: reviewer.email, note: "Looping", repeats: [{ by: "operator", note: "Its key leaked" }] },
    { agent: other.name, repeats: [] },
  ]);
});

test("Resume lifts no freeze that was made after its dialog opened", async () => {
  const scope = { agent: agent.name };
  const readRevision = async () => (await freezeStatus(gate, reviewer)).freezes[0].revision;
  const resume = (revision) => unfreeze(gate, OPERATOR, { ...scope, revision });
  await freeze(gate, reviewer, scope);
  const lifted = await readRevision();
  await resume(lifted);
  await freeze(gate, reviewer, scope);
  await expect(resume(lifted)).rejects.toMatchObject({ code: "conflict" });
  const beforeNote = await readRevision();
  await freeze(gate, reviewer, { ...scope, note: "Its key leaked" });
  await expect(resume(beforeNote)).rejects.toMatchObject({ code: "conflict" });
  const current = await readRevision();
  await freeze(gate, reviewer, { agent: other.name });
  expect(await resume(current)).toEqual({ stillFrozen: [other.name] });
});

test("under load nothing is allowed after the freeze, and a queue longer than one transaction is cleared", async () => {
  await Promise.all([agent, other].flatMap((client) => Array.from({ length: 60 }, () => ask(client))));
  const load = keepDeciding([agent, other], READ, { connections: 8 });
  await expect.poll(() => load.answers.length).toBeGreaterThan(20);
  await freeze(gate, reviewer, {});
  await load.stop();
  const entries = await instance.entries();
  const later = entries.slice(entries.findLastIndex(({ type }) => type === "frozen")).filter(({ record }) => record);
  expect(new Set(later.map(({ record }) => record.decision))).toEqual(new Set(["block"]));
  expect(await gate.db.approval.count({ where: { state: { in: ["pending", "approved"] } } })).toBe(0);
});

test("the command line freezes all, newcomers included, and leaves a narrower freeze standing", async () => {
  expect((await commands.run("freeze")).code).toBe(2);
  expect((await commands.run("freeze", "nobody")).code).toBe(2);
  await freeze(gate, reviewer, { agent: agent.name });
  expect((await commands.run("freeze", "--all")).code).toBe(0);
  expect(await codesOf(await instance.addAgent())).toEqual(["frozen"]);
  expect((await commands.run("unfreeze", "--all")).stdout).toContain(`Still frozen: ${agent.name}.`);
  expect([await codesOf(agent), await codesOf(other)]).toEqual([["frozen"], ["rule_matched"]]);
  expect(await commands.verify(await commands.exported())).toMatchObject({ exit: 0 });
});

test("a freeze survives a restart, and cannot be lifted by SQL", async () => {
  const first = await startInstance();
  const { apiKey } = await first.addAgent();
  await freeze(first.gate, OPERATOR, {});
  await first.stop({ keepStorage: true });
  const second = await startInstance({ storage: first.storage, ownsStorage: true });
  const client = agentClient(second.url, apiKey);
  expect(await codesOf(client)).toEqual(["frozen"]);
  await second.tamper("UPDATE freezes SET lifted = true");
  await expect(second.addAgent("late")).rejects.toMatchObject({ code: "log_compromised" });
  expect((await client.decide(READ)).body.decision).not.toBe("allow");
  await second.stop();
});
