import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MemoryLog } from "@/lib/evidence/testing/memory-log";
import { about, advance, approvalOpenedBy, isOpen, refusalOf, secondsAfter, stateAt } from "./machine";

const MOVES = ["vote", "approval_expired", "approval_cancelled", "approval_consumed"];
const open = (requirement = {}) =>
  approvalOpenedBy(new MemoryLog().decide({ ttl: 60, use_within: 30, ...requirement }));
const pending = open();
const after = (seconds) => secondsAfter(pending.since, seconds);
const step = (type, seconds, fields) => ({
  type,
  at: after(seconds),
  actor: "agent:bot",
  ...about(pending),
  ...fields,
});
const vote = (seconds, fields) =>
  step("vote", seconds, { actor: "user:ana@example.com", verdict: "approve", groups: [], ...fields });
const approved = advance(pending, vote(10));
const codeOf = (approval, next) => refusalOf(approval, next)?.code;

test("a decision without an approval opens none", () => {
  expect(approvalOpenedBy(new MemoryLog().decide())).toBeUndefined();
});

test.each([
  [pending, [undefined, "approval_pending", undefined, "approval_pending"]],
  [approved, ["approval_approved", "approval_approved", undefined, undefined]],
  [advance(pending, vote(10, { verdict: "reject" })), Array(4).fill("approval_rejected")],
  [advance(pending, step("approval_cancelled", 10)), Array(4).fill("approval_cancelled")],
  [advance(pending, step("approval_expired", 60)), Array(4).fill("approval_expired")],
  [advance(approved, step("approval_consumed", 11)), Array(4).fill("already_consumed")],
])("state %# answers a vote, an expiry, a cancellation and a use", (approval, codes) => {
  const steps = MOVES.map((type) => (type === "vote" ? vote(20, { actor: "user:bo@example.com" }) : step(type, 20)));
  expect(steps.map((next) => codeOf(approval, next))).toEqual(codes);
});

test("each deadline counts from its very millisecond, logged or not", () => {
  expect([codeOf(pending, vote(59.999)), codeOf(pending, vote(60))]).toEqual([undefined, "approval_expired"]);
  const use = (seconds) => codeOf(approved, step("approval_consumed", seconds));
  expect([use(39.999), use(40)]).toEqual([undefined, "approval_expired"]);
  expect(codeOf(approved, step("approval_expired", 40))).toBeUndefined();
  expect(advance(approved, step("approval_expired", 500)).since).toBe(after(40));
});

test("one rejection ends a request that others have approved", () => {
  const half = advance(open({ quorum: 2 }), vote(1));
  expect([half.state, half.deadline]).toEqual(["pending", pending.deadline]);
  expect(advance(half, vote(2, { actor: "user:bo@example.com", verdict: "reject" })).state).toBe("rejected");
});

test("whatever is tried, a use follows enough distinct, eligible, timely votes for its hash, at most once", async () => {
  const often = (usual, rare) => fc.constantFrom(...Array(6).fill(usual), rare);
  const attempt = fc.record({
    type: fc.constantFrom("vote", "vote", "vote", "vote", "approval_consumed", ...MOVES),
    wait: fc.constantFrom(0, 0, 1, 1, 5, 30),
    person: often(true, false),
    name: fc.constantFrom("ana", "bo", "cy"),
    verdict: often("approve", "reject"),
    groups: often(["ops"], ["legal"]),
    intention_hash: often(pending.intentionHash, "sha256:other"),
  });
  let uses = 0;
  const attempts = fc.array(attempt, { minLength: 8, maxLength: 16 });
  const property = fc.property(fc.integer({ min: 1, max: 3 }), attempts, (quorum, tried) => {
    let approval = open({ quorum, groups: ["ops"] });
    let seconds = 0;
    const accepted = [];
    for (const { type, wait, person, name, ...fields } of tried) {
      const actor = (type === "vote") === person ? `user:${name}@example.com` : "agent:bot";
      const next = step(type, (seconds += wait), { ...fields, actor, seconds });
      if (refusalOf(approval, next)) continue;
      expect(isOpen(approval.state)).toBe(true);
      accepted.push(next);
      approval = advance(approval, next);
    }
    expect(isOpen(stateAt(approval, after(90)))).toBe(false);
    if (!accepted.some(({ type }) => type === "approval_consumed")) return;
    uses++;
    const [votes, use] = [accepted.slice(0, -1), accepted.at(-1)];
    const valid = { type: "vote", verdict: "approve", groups: ["ops"], intention_hash: pending.intentionHash };
    expect(votes).toMatchObject(Array(quorum).fill({ ...valid, actor: expect.stringMatching(/^user:/) }));
    expect(new Set(votes.map(({ actor }) => actor)).size).toBe(quorum);
    expect(votes.at(-1).seconds).toBeLessThan(60);
    expect(use).toMatchObject({ type: "approval_consumed", actor: "agent:bot", intention_hash: pending.intentionHash });
    expect(use.seconds - votes.at(-1).seconds).toBeLessThan(30);
  });
  await fc.assert(property, { seed: 3, numRuns: 2000 });
  expect(uses).toBeGreaterThan(50);
});
