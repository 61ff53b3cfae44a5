import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MemoryLog } from "@/lib/evidence/testing/memory-log";
import { about, advance, approvalOpenedBy, refusalOf, secondsAfter } from "./machine";
import { isSatisfied } from "./requirement";
import { askedGroups } from "./routing";

const open = (requirement) => approvalOpenedBy(new MemoryLog().decide(requirement));
const vote = (name, ...groups) => ({ type: "vote", verdict: "approve", actor: `user:${name}`, groups });
const reroute = (group, required, ...groups) => ({ type: "approval_rerouted", group, required, groups });
const escalate = (group) => ({ type: "approval_escalated", group, actor: "system" });
const stepOn = (approval, fields, seconds = 1) => ({
  actor: "user:ana",
  at: secondsAfter(approval.since, seconds),
  ...about(approval),
  ...fields,
});

function after(approval, ...steps) {
  return steps.reduce((current, fields) => {
    const step = stepOn(current, fields, fields.type === "approval_escalated" ? 10 : 1);
    expect(refusalOf(current, step)).toBeUndefined();
    return advance(current, step);
  }, approval);
}

test("a group outside the rule is needed in addition, and cannot stand in for it", () => {
  const routed = after(open({ groups: ["finance"] }), reroute("legal", true, "finance"));
  expect(askedGroups(routed)).toEqual(["legal"]);
  const [byLegal, byFinance] = [after(routed, vote("lu", "legal")), after(routed, vote("fa", "finance"))];
  expect([byLegal, byFinance].map(askedGroups)).toEqual([["finance"], ["legal"]]);
  expect(after(byLegal, vote("fa", "finance")).state).toBe("approved");
  expect(refusalOf(routed, stepOn(routed, reroute("sales", false, "finance"))).code).toBe("conflict");
  expect(refusalOf(routed, stepOn(routed, reroute("sales", true, "sales"))).code).toBe("not_in_group");
});

test("a group inside the rule is only asked, unless it is required", () => {
  const anyone = open({});
  expect(askedGroups(anyone)).toEqual(["*"]);
  expect(after(anyone, reroute("legal", false), vote("bo")).state).toBe("approved");
  expect(askedGroups(after(anyone, reroute("legal", true), reroute("sales", false), vote("bo")))).toEqual(["legal"]);
});

test("an escalation happens once, on time, to the rule's group, and before any later vote", () => {
  const waiting = open({ groups: ["leads", "oncall"], escalate: { after: 10, to: "leads" } });
  const codeAt = (seconds, fields, approval = waiting) => refusalOf(approval, stepOn(approval, fields, seconds))?.code;
  const escalated = after(waiting, escalate("leads"));
  expect([waiting, escalated].map(askedGroups)).toEqual([["oncall"], ["leads", "oncall"]]);
  expect([
    codeAt(9.999, escalate("leads")),
    codeAt(10, escalate("sales")),
    codeAt(11, escalate("leads"), escalated),
  ]).toEqual(Array(3).fill("conflict"));
  expect([codeAt(9.999, vote("bo", "oncall")), codeAt(10, vote("bo", "oncall"))]).toEqual([undefined, "conflict"]);
});

test("no series of steps approves a request without what its rule demands, or leaves it with nobody asked", async () => {
  const group = fc.constantFrom("a", "b", "c", "d");
  const groups = fc.uniqueArray(group, { maxLength: 3 });
  const rule = fc.record({
    groups,
    quorum: fc.integer({ min: 1, max: 3 }),
    each_group: fc.boolean(),
    escalate: fc.record({ after: fc.integer({ min: 1, max: 12 }), to: group }),
  });
  const move = fc.oneof(
    fc.tuple(fc.nat(5), groups).map(([name, of]) => vote(name, ...of)),
    fc.tuple(group, fc.boolean(), groups).map(([to, required, of]) => reroute(to, required, ...of)),
    group.map(escalate),
  );
  let approved = 0;
  const property = fc.property(rule, fc.array(move, { minLength: 12, maxLength: 30 }), (demands, moves) => {
    let approval = open(demands);
    moves.forEach((fields, seconds) => {
      const step = stepOn(approval, fields, seconds);
      if (refusalOf(approval, step)) return;
      const next = advance(approval, step);
      expect(next.addedGroups).toEqual(expect.arrayContaining([...approval.addedGroups]));
      approval = next;
    });
    if (approval.state === "pending") return askedGroups(approval).length > 0;
    approved++;
    const approvers = approval.votes.map((given) => given.groups);
    return (
      isSatisfied(open(demands).requirement, approvers) &&
      approval.addedGroups.every((name) => approvers.flat().includes(name))
    );
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
  expect(approved).toBeGreaterThan(50);
});
