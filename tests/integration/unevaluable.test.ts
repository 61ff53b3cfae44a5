import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { reviewApproval } from "@/lib/server/services/approvals/review";
import { publishPolicy } from "@/lib/server/services/policy/publish-policy";
import { startInstance } from "../support/instance";

const createPolicy = (otherwise) => `
- { id: low-ports, match: { capability: fw.open_port, args: { port: { op: lt, value: 1024 } } }, effect: approve }
- { id: other-ports, match: { capability: fw.open_port }, ${otherwise} }
`;
const action = { capability: "fw.open_port", args: { port: "eighty" } };

let instance, agent, reviewer;
beforeAll(async () => {
  instance = await startInstance();
  agent = await instance.addAgent("support");
  reviewer = await instance.addUser("reviewer@example.com");
});
afterAll(() => instance.stop());

async function openApproval() {
  await instance.publish(createPolicy("effect: allow"));
  return (await agent.decide(action)).body;
}

test("a request with an unevaluable test is reviewed with the cause, approved and consumed", async () => {
  const { decision, reason, record, approval } = await openApproval();
  expect([decision, record.matched_rule_ids, record.reason_codes]).toEqual([
    "require_approval",
    ["low-ports"],
    ["unevaluable_test"],
  ]);
  expect(reason).toContain('Rule "low-ports" could not be evaluated: its test of "port" needs a number');
  expect(reason + JSON.stringify(await instance.entries())).not.toContain("eighty");
  expect((await reviewApproval(instance.gate, reviewer, { id: approval.id })).ruleReason).toBe(reason);
  await instance.approve(reviewer, approval);
  expect((await agent.consume(approval.id, action)).body.state).toBe("consumed");
});

test.each(["effect: block", "effect: approve, approval: { quorum: 2 }"])(
  "its approval is not consumed once the other case has %s",
  async (otherwise) => {
    const { approval } = await openApproval();
    await instance.approve(reviewer, approval);
    await instance.publish(createPolicy(otherwise));
    expect((await agent.consume(approval.id, action)).body.code).toBe("policy_changed");
  },
);

test("a block on an agent that does not exist is published only with acceptance", async () => {
  const publish = (name) => {
    const text = `- { match: { capability: fw.wipe, agent: ${name} }, effect: block }`;
    return publishPolicy(instance.gate, OPERATOR, { file: { name: "policy.yml", text } });
  };
  await expect(publish("suport")).rejects.toMatchObject({ code: "policy_refused" });
  expect((await publish("support")).status).toBe("applied");
});
