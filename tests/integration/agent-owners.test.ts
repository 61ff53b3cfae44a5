import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { addAgentKey } from "@/lib/server/services/agents/agent-keys";
import { listKeysOfDisabledPeople } from "@/lib/server/services/agents/created-keys";
import { listAgents } from "@/lib/server/services/agents/list-agents";
import { allowOwnerApproval, readOwnerApproval } from "@/lib/server/services/agents/owner-approval";
import { rotateAgentKey } from "@/lib/server/services/agents/rotate-agent-key";
import { setAgent } from "@/lib/server/services/agents/set-agent";
import { setRateLimit } from "@/lib/server/services/agents/set-rate-limit";
import { closeChange } from "@/lib/server/services/changes/close-change";
import { readChange } from "@/lib/server/services/changes/read-change";
import { inspectLog } from "@/lib/server/services/check/inspect";
import { findAccount, updateAccount } from "@/lib/server/services/people/account";
import { changeAccess, setDisabled } from "@/lib/server/services/people/change-user";
import { readVersion } from "@/lib/server/services/policy/read-version";
import { offeredTools } from "@/lib/server/services/runs/model/offered-tools";
import { addExecutor } from "@/lib/server/services/loop-settings/executors";
import { agentClient } from "../support/agent";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";

const POLICY = `# Firewall rules
rules:
  - { id: reads, match: { capability: fw.list }, effect: allow }
  - { id: bans, match: { capability: fw.ban }, effect: require_approval }
  - { id: reloads, match: { capability: fw.reload }, effect: require_approval, approval: { allow_requester: true } }
  - { id: wipes, match: { capability: fw.wipe }, effect: require_approval, approval: { allow_requester: true, quorum: 2 } }
`;
const LIST = { capability: "fw.list" };
const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" } };
const RELOAD = { capability: "fw.reload" };
const WIPE = { capability: "fw.wipe" };
const REQUESTER = { code: "requester_cannot_approve" };

let instance, gate, olga, rita, audrey, ada;
let agentCount = 0;

beforeAll(async () => {
  instance = await startInstance({ policy: POLICY });
  gate = instance.gate;
  [olga, rita, audrey, ada] = await Promise.all([
    instance.addUser("olga@example.com"),
    instance.addUser("rita@example.com"),
    instance.addUser("audrey@example.com", ["auditor"]),
    instance.addUser("ada@example.com", ["admin", "reviewer"]),
  ]);
});
afterAll(() => instance.stop());

async function createAgent(settings, actor = OPERATOR) {
  const name = `owned-${++agentCount}`;
  const issued = await addAgent(gate, actor, { name, ...settings });
  return { name, issued, ...agentClient(instance.url, issued.apiKey) };
}

const openApproval = async (agent, request = BAN) => (await agent.decide(request)).body.approval;
const getReasonCode = async (response) => (await response).body.record.reason_codes[0];
const findAgent = async (name) => (await listAgents(gate, OPERATOR)).find((agent) => agent.name === name);

async function getFaults() {
  const inspection = inspectLog(gate);
  for (;;) {
    const { done, value } = await inspection.next();
    if (done) return value.faults;
  }
}

describe("an owner", () => {
  afterEach(() => instance.publish(POLICY));

  test("cannot approve, whatever on_behalf_of says, and is named in the log", async () => {
    const agent = await createAgent({ owner: " Olga@Example.com " });
    const { body } = await agent.decide({ ...BAN, on_behalf_of: rita.email });
    await expect(instance.approve(olga, body.approval)).rejects.toMatchObject(REQUESTER);
    await expect(instance.approve(rita, body.approval)).rejects.toMatchObject(REQUESTER);
    expect(await instance.approve(ada, body.approval)).toEqual({ state: "approved" });
    expect((await instance.entries())[body.log_index].owner).toBe(olga.email);
    expect(await instance.reject(olga, await openApproval(agent))).toEqual({ state: "rejected" });
  });

  test("approves under allow_requester without the reviewer role, as one of the quorum", async () => {
    const agent = await createAgent({ owner: audrey.email });
    await expect(instance.approve(audrey, await openApproval(agent))).rejects.toMatchObject({ code: "forbidden" });
    const approval = await openApproval(agent, { ...WIPE, on_behalf_of: audrey.email });
    expect(await instance.approve(audrey, approval)).toEqual({ state: "pending" });
    expect(await instance.approve(rita, approval)).toEqual({ state: "approved" });
    expect((await agent.consume(approval.id, WIPE)).body.state).toBe("consumed");
  });

  test("is the only person whom allow_requester admits", async () => {
    const approval = await openApproval(await createAgent({ owner: olga.email }), {
      ...RELOAD,
      on_behalf_of: rita.email,
    });
    await expect(instance.approve(rita, approval)).rejects.toMatchObject(REQUESTER);
    await expect(instance.approve(audrey, approval)).rejects.toMatchObject({ code: "forbidden" });
  });

  test("has no vote at consumption once allow_requester is turned off", async () => {
    const agent = await createAgent({ owner: olga.email });
    const approval = await openApproval(agent, RELOAD);
    await instance.approve(olga, approval);
    await instance.publish(POLICY.replace("{ allow_requester: true }", "{ quorum: 1 }"));
    expect((await agent.consume(approval.id, RELOAD)).body.code).toBe("policy_changed");
  });

  test("who is an admin can allow owners in one step, which keeps the policy's comments", async () => {
    const agent = await createAgent({ owner: ada.email, scopes: ["fw.ban*", "fw.reload"] }, ada);
    expect(await readOwnerApproval(gate, olga, { agent: agent.name })).toBeUndefined();
    const status = await readOwnerApproval(gate, ada, { agent: agent.name });
    expect(status).toMatchObject({ refusingRuleIds: ["bans"], allowingRuleIds: ["reloads"] });
    const input = { ruleIds: status.refusingRuleIds, baseVersion: status.policyVersion };
    await expect(allowOwnerApproval(gate, ada, { ...input, ruleIds: ["reads"] })).rejects.toThrow(/not be edited/);
    await allowOwnerApproval(gate, ada, input);
    await expect(allowOwnerApproval(gate, ada, input)).rejects.toThrow(/published meanwhile/);
    expect(await instance.approve(ada, await openApproval(agent))).toEqual({ state: "approved" });
    expect((await readVersion(gate, ada, {})).source).toContain("# Firewall rules");
  });

  test("is not offered a rule that needs a group they are not in", async () => {
    const agent = await createAgent({ owner: ada.email, scopes: ["fw.ban*"] }, ada);
    await instance.publish(POLICY.replace("require_approval }", "require_approval, approval: { groups: [finance] } }"));
    expect(await readOwnerApproval(gate, ada, { agent: agent.name })).toMatchObject({ refusingRuleIds: [] });
  });

  test("who is disabled stops the keys and cancels the open approvals", async () => {
    const agent = await createAgent({ owner: olga.email });
    const [pending, approved] = [await openApproval(agent), await openApproval(agent)];
    await instance.approve(rita, approved);
    const waiting = agent.approval(pending.id, 30);
    await setDisabled(gate, OPERATOR, { email: olga.email, disabled: true });
    const responses = await Promise.all([waiting, agent.decide(LIST), agent.consume(approved.id, BAN)]);
    expect(responses.map(({ status }) => status)).toEqual([401, 401, 401]);
    await expect(createAgent({ owner: olga.email })).rejects.toThrow(/is disabled/);

    await setDisabled(gate, OPERATOR, { email: olga.email, disabled: false });
    expect((await agent.decide(LIST)).body.decision).toBe("allow");
    for (const { id } of [pending, approved]) expect((await agent.approval(id)).body.state).toBe("cancelled");
  });

  test("who is replaced or removed leaves no open approval, unlike a change of scope", async () => {
    const agent = await createAgent({ owner: olga.email });
    for (const [settings, expectedState] of [
      [{ owner: olga.email, scopes: ["fw.*"] }, "pending"],
      [{ owner: rita.email }, "cancelled"],
      [{ owner: null }, "cancelled"],
      [{ owner: olga.email }, "cancelled"],
    ]) {
      const { id } = await openApproval(agent);
      await setAgent(gate, OPERATOR, { name: agent.name, ...settings });
      expect((await agent.approval(id)).body.state).toBe(expectedState);
    }
  });

  test("is the same person under a new single-sign-on address", async () => {
    const setClaimedEmail = (claimedEmail) =>
      gate.log.transact(async (transaction) =>
        updateAccount(transaction, { ...(await findAccount(transaction, olga.email)), claimedEmail }),
      );
    await setClaimedEmail("olga.new@example.com");
    const agent = await createAgent({ owner: "olga.new@example.com" });
    expect((await findAgent(agent.name)).owner).toBe(olga.email);
    const secondAccount = await instance.addUser("olga.new@example.com");
    await expect(instance.approve(secondAccount, await openApproval(agent))).rejects.toMatchObject(REQUESTER);
    await setClaimedEmail(null);
  });
});

describe("a scope", () => {
  test("blocks before the catalog and the rules, with no grant", async () => {
    const agent = await createAgent({ scopes: ["fw.ban*", "mail.send"] });
    const { body } = await agent.decide({ ...LIST, grant: true });
    expect(body).toMatchObject({ decision: "block", record: { reason_codes: ["out_of_scope"], matched_rule_ids: [] } });
    expect(body.grant).toBeUndefined();
    expect(await getReasonCode(agent.decide({ capability: "mail.sendAll" }))).toBe("out_of_scope");
    expect(await getReasonCode(agent.decide({ capability: "mail.send" }))).toBe("unknown_capability");
    expect((await agent.decide(BAN)).body.decision).toBe("require_approval");
  });

  test("applies at consumption and to keyed retries, until it is widened again", async () => {
    const agent = await createAgent({});
    const retryList = () => agent.decide({ ...LIST, grant: true }, { "idempotency-key": "list" });
    const retryBan = () => agent.decide(BAN, { "idempotency-key": "ban" });
    const [{ body: allowed }, { body: held }] = [await retryList(), await retryBan()];
    await instance.approve(rita, held.approval);

    await setAgent(gate, OPERATOR, { name: agent.name, scopes: ["mail.*"] });
    for (const retry of [retryList, retryBan]) expect(await getReasonCode(retry())).toBe("out_of_scope");
    const { body: refusal } = await agent.consume(held.approval.id, BAN);
    expect(refusal).toMatchObject({ code: "policy_changed", detail: expect.stringContaining("out_of_scope") });

    await setAgent(gate, OPERATOR, { name: agent.name, scopes: [] });
    expect((await retryList()).body.grant).toBe(allowed.grant);
    expect((await retryBan()).body.approval.id).toBe(held.approval.id);
    expect((await agent.consume(held.approval.id, BAN)).body.state).toBe("consumed");
  });

  test("limits the tools that the loop offers", async () => {
    const { name } = await createAgent({ scopes: ["fw.ban*"] });
    await addExecutor(gate, OPERATOR, { namespace: "fw", kind: "http", url: instance.url });
    const tools = offeredTools(await gate.log.configuration(), name);
    expect(tools.map(({ capability }) => capability)).toEqual(["fw.ban", "fw.ban_briefly"]);
  });
});

test("a stale save of the settings or the rate limit is refused", async () => {
  const { name } = await createAgent({ scopes: ["fw.*"] });
  const { revisions } = await findAgent(name);
  await setAgent(gate, ada, { name, scopes: ["fw.list"], revision: revisions.settings });
  await setRateLimit(gate, ada, { name, limit: "5/s", revision: revisions.rateLimit });
  const stale = /changed after you opened/;
  await expect(setAgent(gate, ada, { name, scopes: ["fw.*"], revision: revisions.settings })).rejects.toThrow(stale);
  await expect(setRateLimit(gate, ada, { name, limit: "none", revision: revisions.rateLimit })).rejects.toThrow(stale);
  await setRateLimit(gate, ada, { name, limit: "none", revision: (await findAgent(name)).revisions.rateLimit });
  expect(await findAgent(name)).toMatchObject({ scopes: ["fw.list"], rateLimit: null });
});

test("the command line adds, changes, clears and lists", async () => {
  const runAgentCommand = (...args) => cli(["agent", ...args], { env: instance.storage.env });
  const added = await runAgentCommand("add", "cli", "--owner", olga.email, "--scope", "fw.*", "--scope", "mail.send");
  expect(added.stdout).toMatch(/^cs_\S+\n$/);
  await runAgentCommand("set", "cli", "--clear-scope");
  expect((await runAgentCommand("list")).stdout).toContain(`cli\tactive\t${olga.email}\t*\n`);
  await runAgentCommand("set", "cli", "--clear-owner", "--scope", "fw.list");
  const listed = JSON.parse((await runAgentCommand("list", "--json")).stdout);
  expect(listed.find(({ name }) => name === "cli")).toMatchObject({ owner: null, scopes: ["fw.list"] });
  const refused = await runAgentCommand("set", "cli");
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("--clear-owner") });
});

test.each([
  [{ owner: "nobody@example.com" }, /has no account/],
  [{ scopes: ["fw.*,mail.*"] }, /one glob/],
  [{ scopes: [""] }, /one glob/],
  [{ scopes: Array.from({ length: 101 }, (_, index) => `fw.${index}`) }, /at most 100/],
])("invalid settings are refused: case %#", async (settings, message) => {
  const error = await createAgent(settings).catch((error) => error);
  expect([error.message, ...error.details].join()).toMatch(message);
});

describe("with a second admin", () => {
  let bo, earlierAgent;
  beforeAll(async () => {
    earlierAgent = await createAgent({}, ada);
    bo = await instance.addUser("bo@example.com", ["admin", "reviewer"]);
  });

  test("a change of owner waits, and a change of scope does not", async () => {
    const agent = await createAgent({ owner: ada.email });
    expect((await setAgent(gate, ada, { name: agent.name, scopes: ["fw.*"] })).status).toBe("applied");
    const { changeId: id } = await setAgent(gate, ada, { name: agent.name, owner: null });
    await expect(instance.approve(ada, await openApproval(agent))).rejects.toMatchObject(REQUESTER);
    await closeChange(gate, bo, { id, verdict: "approved", digest: (await readChange(gate, bo, { id })).digest });
    expect(await findAgent(agent.name)).toMatchObject({ owner: null, scopes: ["fw.*"] });
  });

  test("the admin who issued a key cannot approve its requests, except as the owner under allow_requester", async () => {
    for (const settings of [{}, { owner: olga.email }]) {
      const agent = await createAgent(settings, ada);
      expect(agent.issued.isIssuerRequester).toBe(true);
      const approval = await openApproval(agent, RELOAD);
      await expect(instance.approve(ada, approval)).rejects.toMatchObject(REQUESTER);
      expect(await instance.approve(bo, approval)).toEqual({ state: "approved" });
    }
    const ownAgent = await createAgent({ owner: ada.email }, ada);
    expect(await instance.approve(ada, await openApproval(ownAgent, RELOAD))).toEqual({ state: "approved" });
    expect(await instance.approve(ada, await openApproval(earlierAgent))).toEqual({ state: "approved" });
  });

  test("an admin with no reviewer role cannot join a group alone, which would count for an owner's vote", async () => {
    const { email, roles } = await instance.addUser("cy@example.com", ["admin"]);
    const cy = { kind: "user", email, roles, groups: [] } as const;
    expect((await changeAccess(gate, cy, { email, roles, groups: ["network"] })).status).toBe("waiting");
    await setDisabled(gate, OPERATOR, { email, disabled: true });
  });

  test("a key that an admin adds does not read the arguments of the agent's other requests", async () => {
    const agent = await createAgent({ owner: olga.email });
    const { id } = await openApproval(agent);
    const added = agentClient(instance.url, (await addAgentKey(gate, ada, { name: agent.name })).apiKey);
    expect((await added.approval(id)).body.canonical_intention).toBeNull();
    expect((await added.call("POST", `/coordinator/resume/${id}`)).body.code).toBe("forbidden");
    expect((await added.cancel(id)).body).toMatchObject({ state: "cancelled", canonical_intention: null });
    expect((await agent.approval(id)).body.canonical_intention).toContain(BAN.args.ip);
    expect((await added.approval((await openApproval(added)).id)).body.canonical_intention).toContain(BAN.args.ip);
  });

  test("disabling an admin lists the working keys that they created, until those are replaced", async () => {
    const service = await createAgent({}, bo);
    await createAgent({ owner: bo.email }, bo);
    expect(await listKeysOfDisabledPeople(gate, ada)).toEqual([]);
    const { stdout } = await cli(["user", "disable", bo.email], { env: instance.storage.env });
    expect(stdout).toContain(`countersign agent rotate ${service.name} `);
    const expected = { id: service.issued.keyId, agent: service.name, createdBy: bo.email };
    expect(await listKeysOfDisabledPeople(gate, ada)).toMatchObject([{ ...expected, isRotated: false }]);
    await rotateAgentKey(gate, ada, { name: service.name, overlap: "1h" });
    expect(await listKeysOfDisabledPeople(gate, ada)).toMatchObject([{ ...expected, isRotated: true }]);
    await rotateAgentKey(gate, ada, { name: service.name, overlap: "0s" });
    expect(await listKeysOfDisabledPeople(gate, ada)).toEqual([]);
  });
});

test("the whole-log check accepts all of the above, and finds an owner, a scope or an issuer edited by SQL", async () => {
  const { name } = await createAgent({ owner: olga.email, scopes: ["fw.*"] });
  await openApproval(await createAgent({ owner: olga.email }));
  expect(await getFaults()).toEqual([]);
  for (const [table, edit, undo] of [
    ["agents", "owner = NULL", `owner = '${olga.email}'`],
    ["agents", "scopes = '{}'", "scopes = '{fw.*}'"],
    ["agents", "owner_disabled = true", "owner_disabled = false"],
    ["agent_keys", `issuer = '${ada.email}'`, "issuer = NULL"],
  ]) {
    const where = `WHERE ${table === "agents" ? "name" : "agent"} = '${name}'`;
    await instance.tamper(`UPDATE ${table} SET ${edit} ${where}`);
    expect(await getFaults()).toMatchObject([{ code: "policy_row_mismatch" }]);
    await instance.tamper(`UPDATE ${table} SET ${undo} ${where}`);
  }
});
