import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgentKey, revokeAgentKey } from "@/lib/server/services/agents/agent-keys";
import { revokeAgent } from "@/lib/server/services/agents/revoke-agent";
import { setAgent } from "@/lib/server/services/agents/set-agent";
import { freeze } from "@/lib/server/services/freeze/freeze";
import { rotateKeys } from "@/lib/server/services/keys/rotate-key";
import { removeExecutor } from "@/lib/server/services/loop-settings/executors";
import { setDisabled } from "@/lib/server/services/people/change-user";
import { listRuns } from "@/lib/server/services/runs/list-runs";
import { runOfApproval } from "@/lib/server/services/runs/run-of-approval";
import { startRun } from "@/lib/server/services/runs/start-run";
import { agentClient } from "../support/agent";
import { erase, inspect } from "../support/custody";
import { ADDRESS, BAN, DONE, LIST, LOOP_CATALOG, LOOP_POLICY, useLoop } from "../support/loop";

const loop = useLoop();
const stateOf = async ({ approval_id }) =>
  (await loop.instance.gate.db.approval.findUnique({ where: { id: approval_id } })).state;
const REAL_BAN = { capability: "fw.ban", args: { ip: ADDRESS } };

describe("a suspended run", () => {
  it("runs its step once, however many resumes race", async () => {
    const run = await loop.suspend();
    await loop.approve(run);
    const answers = await Promise.all(Array.from({ length: 20 }, () => loop.agent.resume(run)));
    expect(answers.map(({ status, code }) => code ?? status).sort()).toEqual([
      ...Array(19).fill("already_resumed"),
      "completed",
    ]);
    expect(loop.ran()).toEqual(["fw.list", "fw.ban"]);
    expect((await loop.agent.reject(run)).code).toBe("already_resumed");
    await loop.expectEnded(run.run_id, "completed");
  });

  it("runs no step outside its agent's scope, and no run starts with nothing in scope", async () => {
    const setScopes = (scopes) => setAgent(loop.instance.gate, OPERATOR, { name: loop.agent.name, scopes });
    const run = await loop.suspend();
    await loop.approve(run);
    await setScopes(["mail.*"]);
    expect(await loop.agent.resume(run)).toMatchObject({ status: "suspended", reason: expect.stringMatching(/scope/) });
    expect(await loop.agent.execute()).toMatchObject({
      code: "loop_not_set_up",
      detail: expect.stringMatching(/scope/),
    });
    expect(loop.ran()).toEqual(["fw.list"]);
    await setScopes(["fw.*"]);
    expect((await loop.agent.resume(run)).status).toBe("completed");
  });

  it("can wait twice, and the first approval does nothing for the second", async () => {
    loop.model.script = [BAN, BAN, DONE];
    const first = await loop.agent.execute();
    await loop.approve(first);
    const second = await loop.agent.resume(first);
    await loop.approve(second);
    expect((await loop.agent.resume(first)).code).toBe("already_resumed");
    expect(await loop.agent.resume(second)).toMatchObject({ status: "completed", results: [{ step: 1 }, { step: 2 }] });
  });

  it("has an approval that only a resume can use, and that no other agent sees", async () => {
    const run = await loop.suspend();
    await loop.approve(run);
    expect((await loop.agent.consume(run.approval_id, REAL_BAN)).body.code).toBe("held_by_run");
    const other = await loop.addAgent();
    expect([(await other.resume(run)).status, (await other.reject(run)).status]).toEqual([404, 404]);
    expect((await loop.agent.resume(run)).status).toBe("completed");
    expect((await loop.agent.consume(run.approval_id, REAL_BAN)).body.code).toBe("already_consumed");
  });

  it("is not found by an approval that came from no run, which stays open", async () => {
    const plain = { approval_id: (await loop.agent.decide(REAL_BAN)).body.approval.id };
    expect([(await loop.agent.resume(plain)).status, (await loop.agent.reject(plain)).status]).toEqual([404, 404]);
    expect(await stateOf(plain)).toBe("pending");
    expect(await runOfApproval(loop.instance.gate, loop.reviewer, { id: plain.approval_id })).toBeNull();
  });

  it("opens no approval if its session cannot be stored", async () => {
    const { db } = loop.instance.gate;
    const before = await db.approval.count();
    await db.$executeRaw`ALTER TABLE runs ADD CONSTRAINT no_room CHECK (session IS NULL) NOT VALID`;
    loop.model.script = [BAN];
    const run = await loop.agent.execute();
    await db.$executeRaw`ALTER TABLE runs DROP CONSTRAINT no_room`;
    await loop.expectEnded(run.run_id, "failed", "gate_error");
    expect(await db.approval.count()).toBe(before);
  });

  it("keeps its approval while there is no executor", async () => {
    const run = await loop.suspend();
    await loop.approve(run);
    await removeExecutor(loop.instance.gate, OPERATOR, { namespace: "fw" });
    expect(await loop.agent.resume(run)).toMatchObject({
      status: "suspended",
      reason: expect.stringContaining("executor add fw"),
    });
    expect(await loop.agent.execute()).toMatchObject({ status: 409, detail: expect.stringContaining("executor add") });
    expect(await stateOf(run)).toBe("approved");
    await loop.addExecutor();
    expect((await loop.agent.resume(run)).status).toBe("completed");
  });

  it("keeps its approval while the catalog lacks its capability", async () => {
    const run = await loop.suspend();
    await loop.approve(run);
    await loop.instance.importCatalog("{ agent: fw, capabilities: [{ name: list }] }");
    const answer = await loop.agent.resume(run);
    await loop.instance.importCatalog(LOOP_CATALOG);
    expect(answer).toMatchObject({ status: "suspended", reason: "The catalog no longer has fw.ban." });
    expect((await loop.agent.resume(run)).status).toBe("completed");
  });

  it("is stored encrypted, and outlasts a key rotation and an erasure", async () => {
    const run = await loop.suspend();
    expect(Buffer.from((await loop.row(run.run_id)).session).toString("latin1")).not.toMatch(/203\.0|IP_ADDRESS/);
    await rotateKeys(loop.instance.gate, OPERATOR, { kinds: ["encryption", "signing"] });
    const review = () => runOfApproval(loop.instance.gate, loop.reviewer, { id: run.approval_id });
    const shown = await review();
    await erase(loop.instance.gate);
    expect(await review()).toEqual({ ...shown, args: BAN.args });
    expect(await loop.read(run.run_id)).toMatchObject({ erased: false });
    await loop.approve(run);
    expect((await loop.agent.resume(run)).status).toBe("completed");

    await erase(loop.instance.gate);
    const detail = await loop.read(run.run_id);
    expect(detail).toMatchObject({ erased: true, request: null, summary: null, tokens: [], status: "completed" });
    expect(detail.steps).toMatchObject(Array(2).fill({ state: "succeeded", args: null, result: null }));
    expect(JSON.stringify(await listRuns(loop.instance.gate, loop.auditor))).not.toContain(ADDRESS);
  });
});

describe("the session is purged, and the ending logged,", () => {
  it.each([
    ["withdrawn", (run, agent) => agent.reject(run)],
    ["withdrawn", (run, agent) => agent.cancel(run.approval_id)],
    ["rejected", (run) => loop.instance.reject(loop.reviewer, { id: run.approval_id, ...run }, "It is our own probe.")],
    ["frozen", (_, agent) => freeze(loop.instance.gate, OPERATOR, { agent: agent.name })],
    ["agent_revoked", (_, { name }) => revokeAgent(loop.instance.gate, OPERATOR, { name })],
  ])("when the approval ends as %s", async (code, end) => {
    const agent = await loop.addAgent();
    const run = await loop.suspend(agent);
    await end(run, agent);
    await vi.waitFor(() => loop.expectEnded(run.run_id, "denied", code), 5000);
    const answer = await agent.resume(run);
    expect(answer).toMatchObject(
      code === "agent_revoked" ? { status: 401 } : { status: "denied", code, results: run.results },
    );
    if (code === "rejected") expect(answer.reason).toContain("It is our own probe.");
    expect((await loop.read(run.run_id)).steps[1].state).toBe("not_run");
    expect(loop.ran()).toEqual(["fw.list"]);
  });

  it("as the agent's own cancellation, when it rejects", async () => {
    const run = await loop.suspend();
    const rejected = await loop.agent.reject(run);
    expect(rejected).toMatchObject({ status: "denied", results: run.results });
    expect(await loop.agent.reject(run)).toEqual(rejected);
    const cancellation = {
      type: "approval_cancelled",
      actor: `agent:${loop.agent.name}`,
      approval_id: run.approval_id,
    };
    expect((await loop.instance.entries()).at(-2)).toMatchObject(cancellation);
  });

  it("when the approval expires", async () => {
    loop.model.script = [{ call: "fw.hurry" }];
    const run = await loop.agent.execute();
    await sleep(1050);
    expect(await loop.agent.resume(run)).toMatchObject({ status: "denied", code: "expired" });
    await loop.expectEnded(run.run_id, "denied", "expired");
  });

  it("when the policy has come to block the step", async () => {
    const run = await loop.suspend();
    await loop.approve(run);
    await loop.instance.publish("rules: [{ match: { capability: '*' }, effect: block }]");
    const answer = await loop.agent.resume(run);
    await loop.instance.publish(LOOP_POLICY);
    expect(answer).toMatchObject({ status: "denied", reason: expect.stringContaining("now blocks") });
    expect(await stateOf(run)).toBe("cancelled");
    await loop.expectEnded(run.run_id, "denied", "not_approved");
  });

  it("with an alarm, when SQL has given the run another's session", async () => {
    const [run, other] = [await loop.suspend(), await loop.suspend()];
    await loop.approve(run);
    const swap = "UPDATE runs SET session = (SELECT session FROM runs WHERE id = $2) WHERE id = $1";
    await loop.instance.tamper(swap, run.run_id, other.run_id);
    expect(await loop.agent.resume(run)).toMatchObject({ status: "failed", code: "session_damaged" });
    expect(await loop.instance.entries()).toContainEqual(
      expect.objectContaining({ type: "integrity_alarm", subject: run.run_id }),
    );
    expect(loop.ran()).not.toContain("fw.ban");
  });
});

describe("a run started in the console", () => {
  async function startWaiting(person) {
    loop.model.script = [LIST, BAN, DONE];
    const { id } = await startRun(loop.instance.gate, person, {
      agent: loop.agent.name,
      request: `Ban ${ADDRESS}, not 192.0.2.5.`,
    });
    await vi.waitFor(async () => expect((await loop.row(id)).status).toBe("suspended"), 5000);
    const { body } = await loop.agent.approval((await loop.row(id)).approvalId);
    return { id, approval_id: body.id, intention_hash: body.intention_hash };
  }

  it("needs someone else's approval, resumes by itself, and shows each reader their part", async () => {
    const { gate } = loop.instance;
    const starter = await loop.instance.addUser("starter@example.com", ["admin", "reviewer"]);
    const admin = await loop.instance.addUser("admin@example.com", ["admin"]);
    await expect(startRun(gate, loop.reviewer, { agent: loop.agent.name, request: "x" })).rejects.toMatchObject({
      code: "forbidden",
    });
    const heard = [];
    const stop = gate.events.subscribe((event) => event.topic === "run" && heard.push(event.id));
    const run = await startWaiting(starter);
    await expect(loop.approve(run, starter)).rejects.toMatchObject({ code: "requester_cannot_approve" });
    expect((await loop.agent.resume(run)).status).toBe(404);
    const shown = await runOfApproval(gate, loop.reviewer, { id: run.approval_id });
    expect(shown).toMatchObject({
      runId: run.id,
      args: BAN.args,
      tokens: [
        { token: "IP_ADDRESS_1", value: ADDRESS },
        { token: "IP_ADDRESS_2", value: null },
      ],
    });
    expect(JSON.stringify(shown)).not.toContain("192.0.2.5");

    await loop.approve(run);
    await vi.waitFor(() => loop.expectEnded(run.id, "completed"), 5000);
    stop();
    expect(heard.filter((id) => id === run.id).length).toBeGreaterThan(5);
    expect((await loop.read(run.id, starter)).steps[1]).toMatchObject({
      ...{ state: "succeeded", ruleId: "bans", approval: { state: "consumed" } },
      args: { model: BAN.args, real: { ip: ADDRESS } },
    });
    const seenBy = async (person) => JSON.stringify([await loop.read(run.id, person), await listRuns(gate, person)]);
    expect(await seenBy(loop.auditor)).toContain(ADDRESS);
    expect(await seenBy(loop.reviewer)).toContain("IP_ADDRESS_1");
    expect(await seenBy(loop.reviewer)).not.toContain(ADDRESS);
    expect(await seenBy(admin)).not.toMatch(/203\.0|IP_ADDRESS/);
  });

  it("is not the request of the other admin who issued the agent's key", async () => {
    const { gate } = loop.instance;
    const [starter, issuer] = await Array.fromAsync(["ada", "bo"], (name) =>
      loop.instance.addUser(`${name}@example.com`, ["admin", "reviewer"]),
    );
    const { apiKey, keyId } = await addAgentKey(gate, issuer, { name: loop.agent.name, expiresIn: "never" });
    const run = await startWaiting(starter);
    const { body } = await agentClient(loop.instance.url, apiKey).approval(run.approval_id);
    expect(body).toMatchObject({ state: "pending", canonical_intention: null });
    expect(await loop.approve(run, issuer)).toEqual({ state: "approved" });
    await vi.waitFor(() => loop.expectEnded(run.id, "completed"), 5000);
    await revokeAgentKey(gate, OPERATOR, { keyId });
  });

  it("does not resume once its starter has been disabled", async () => {
    const run = await startWaiting(await loop.instance.addUser("leaver@example.com", ["admin"]));
    await setDisabled(loop.instance.gate, OPERATOR, { email: "leaver@example.com", disabled: true });
    await loop.approve(run);
    await vi.waitFor(() => loop.expectEnded(run.id, "denied", "starter_removed"), 5000);
    expect(loop.ran()).toEqual(["fw.list"]);
  });
});

it("lists every run once, newest first, and leaves a log that passes the whole-log check", async () => {
  const { gate } = loop.instance;
  loop.model.script = [DONE];
  const ids = [];
  while (ids.length < 50) ids.unshift((await loop.agent.execute()).run_id);
  const first = await listRuns(gate, loop.auditor);
  const second = await listRuns(gate, loop.auditor, { before: first.next });
  expect(first.runs.map(({ id }) => id)).toEqual(ids);
  expect([second.runs.length, second.next]).toEqual([(await gate.db.run.count()) - 50, null]);
  expect((await inspect(gate)).faults).toEqual([]);
});
