import * as fc from "fast-check";
import { expect, test } from "vitest";
import { approversNeeded, DEFAULT_REQUIREMENT, isSatisfied } from "./requirement";

const groups = fc.subarray(["finance", "legal", "ops", "security"]);
const people = fc.array(groups, { maxLength: 6 });
const requirements = fc
  .record({ quorum: fc.integer({ min: 1, max: 4 }), groups, each_group: fc.boolean() })
  .map((fields) => ({ ...DEFAULT_REQUIREMENT, ...fields }));

/** Tries every way to give each group a person of its own. */
const canSeat = ([group, ...rest], approvers) =>
  group === undefined || approvers.some((own, at) => own.includes(group) && canSeat(rest, approvers.toSpliced(at, 1)));

test("agrees with an exhaustive search", async () => {
  const property = fc.property(requirements, people, (requirement, approvers) => {
    const { groups, quorum, each_group } = requirement;
    const counted = approvers.filter((own) => groups.length === 0 || own.some((group) => groups.includes(group)));
    expect(isSatisfied(requirement, approvers)).toBe(
      counted.length >= quorum && (!each_group || canSeat(groups, counted)),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("approversNeeded is exactly the fewest who can satisfy it", async () => {
  const property = fc.property(requirements, (requirement) => {
    const ideal = Array(approversNeeded(requirement)).fill(requirement.groups);
    expect([isSatisfied(requirement, ideal), isSatisfied(requirement, ideal.slice(1))]).toEqual([true, false]);
  });
  await fc.assert(property, { seed: 2 });
});

test("a person in two groups speaks for one, and moves over when another can take only that one", () => {
  const both = { ...DEFAULT_REQUIREMENT, groups: ["finance", "legal"], each_group: true };
  expect(isSatisfied(both, [["finance", "legal"]])).toBe(false);
  expect(isSatisfied(both, [["finance"], ["finance"]])).toBe(false);
  expect(isSatisfied(both, [["finance", "legal"], ["finance"]])).toBe(true);
});
