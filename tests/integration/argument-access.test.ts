import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { listQueue } from "@/lib/server/services/approvals/list-queue";
import { watchQueue } from "@/lib/server/services/approvals/queue-feed";
import { comment, reroute } from "@/lib/server/services/approvals/remark";
import { reviewApproval } from "@/lib/server/services/approvals/review";
import { agentClient } from "../support/agent";
import { startInstance } from "../support/instance";

let instance, gate, agent, people;
const serializers = [];
beforeAll(async () => {
  ({ gate } = instance = await startInstance());
  people = {
    decider: await instance.addUser("decider@example.com", ["reviewer"], ["network"]),
    outsider: await instance.addUser("outsider@example.com", ["reviewer"], ["finance"]),
    auditor: { kind: "user", email: "auditor@example.com", roles: ["auditor"], groups: [] },
    owner: { ...(await instance.addUser("owner@example.com", ["admin"])), isOwner: true },
    otherOwner: { kind: "user", email: "admin@example.com", roles: ["admin"], groups: ["network"], isOwner: true },
  };
  agent = agentClient(
    instance.url,
    (await addAgent(gate, OPERATOR, { name: "bot", owner: people.owner.email })).apiKey,
  );
  return watchQueue(gate, (serialize) => serializers.push(serialize));
});
afterAll(() => instance.stop());

const openPort = async (port, extra) =>
  (await agent.decide({ capability: "fw.open_port", args: { port }, ...extra })).body.approval;
const readLiveMessages = (person) => serializers.map((serialize) => serialize(person)).join();
const readReview = (person, { id }) => reviewApproval(gate, person, { id }).catch(({ code }) => code);
const SURFACES = {
  review: readReview,
  queue: (person) => listQueue(gate, person, { state: "all" }),
  live: readLiveMessages,
};

/** The names of the people to whom `read` gives `text`. */
async function findReaders(read, approval, text) {
  const names = [];
  for (const [name, person] of Object.entries(people)) {
    if (JSON.stringify(await read(person, approval)).includes(text)) names.push(name);
  }
  return names.join(" ");
}

test("arguments reach deciders, the owner and auditors only, and a re-route adds a group", async () => {
  const approval = await openPort("port-value", { rationale: "rationale-value" });
  await comment(gate, people.decider, { id: approval.id, text: "comment-value" });
  await expect.poll(() => readLiveMessages(people.auditor)).toContain("port-value");
  for (const [name, read] of Object.entries(SURFACES)) {
    expect(await findReaders(read, approval, "-value"), name).toBe("decider auditor owner");
    expect(await findReaders(read, approval, approval.id), name).toBe("decider outsider auditor owner");
  }
  expect(await readReview(people.outsider, approval)).toMatchObject({ isRestricted: true, mayComment: false });
  expect(await readReview(people.otherOwner, approval)).toBe("forbidden");
  expect([
    (await listQueue(gate, people.owner)).pendingCount,
    (await listQueue(gate, people.otherOwner)).pendingCount,
  ]).toEqual([1, 0]);

  await reroute(gate, people.decider, { id: approval.id, group: "finance", text: "Yours too." });
  await expect.poll(() => readLiveMessages(people.outsider)).toContain("port-value");
  for (const read of Object.values(SURFACES)) {
    expect(await findReaders(read, approval, "port-value")).toBe("decider outsider auditor owner");
  }
});

test("a voter keeps access after leaving the group, and the vote's reason is hidden with the arguments", async () => {
  const approval = await openPort("voted-port");
  await instance.reject(people.decider, approval, "Not voted-port.");
  expect(await findReaders(readReview, approval, "voted-port")).toBe("decider auditor owner");
  expect(await readReview({ ...people.decider, groups: [] }, approval)).toMatchObject({ isRestricted: false });
});

test("each related request has its own audience", async () => {
  const correlation = { correlation_id: "incident" };
  await agent.decide({ capability: "fw.list", args: { zone: "allowed-zone" }, correlation });
  await instance.reject(people.decider, await openPort("earlier-port", { correlation }));
  const ban = (await agent.decide({ capability: "fw.ban", args: { ip: "banned-ip" }, correlation })).body.approval;
  expect(await findReaders(readReview, ban, "banned-ip")).toBe("decider outsider auditor owner");
  expect(await findReaders(readReview, ban, "earlier-port")).toBe("decider auditor owner");
  expect(await findReaders(readReview, ban, "allowed-zone")).toBe("auditor owner");

  const rerouted = await openPort("later-port");
  await reroute(gate, people.decider, { id: rerouted.id, group: "finance", text: "Yours too." });
  expect(await findReaders(readReview, rerouted, "earlier-port")).toBe("decider auditor owner");
});

test("an edited row of the queue gives nobody its arguments", async () => {
  const approval = await openPort("edited-port");
  const sql = "UPDATE approvals SET asked = '{*}', voters = ARRAY[$1], owner = $1 WHERE id = $2";
  await instance.tamper(sql, people.outsider.email, approval.id);
  expect(await findReaders(SURFACES.queue, approval, "edited-port")).toBe("decider auditor");
});

test("an owner is advised to set allow_requester only if the rule's groups would accept their vote", async () => {
  const approval = await openPort(8080);
  const viewers = [people.owner, { ...people.owner, groups: ["network"] }, people.decider];
  const reviews = await Promise.all(viewers.map((viewer) => readReview(viewer, approval)));
  expect(reviews.map(({ needsAllowRequester }) => needsAllowRequester)).toEqual([false, true, false]);
});
