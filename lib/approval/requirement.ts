import { z } from "zod";
import { shortName } from "@/lib/contracts/identifiers";

/** What a rule demands before its request may run. Times are in seconds. */
export const requirementSchema = z.strictObject({
  ttl: z.int().positive(),
  use_within: z.int().positive(),
  quorum: z.int().positive(),
  groups: z.array(shortName),
  each_group: z.boolean(),
  /** An approving vote must be signed with a passkey. */
  step_up: z.literal(true).optional(),
  /** The agent's owner may vote. Omitted when false, so that existing digests do not change. */
  allow_requester: z.literal(true).optional(),
  escalate: z.strictObject({ after: z.int().positive(), to: shortName }).optional(),
});
export type Requirement = z.infer<typeof requirementSchema>;

export const DEFAULT_REQUIREMENT: Requirement = { ttl: 300, use_within: 300, quorum: 1, groups: [], each_group: false };

export function isEligible(requirement: Requirement, groups: readonly string[]): boolean {
  return requirement.groups.length === 0 || requirement.groups.some((group) => groups.includes(group));
}

/** The least number of people who can satisfy the requirement. */
export function approversNeeded(requirement: Requirement): number {
  return Math.max(requirement.quorum, requirement.each_group ? requirement.groups.length : 0);
}

/** Whether these distinct people, each given by their groups, are enough. */
export function isSatisfied(requirement: Requirement, approvers: readonly (readonly string[])[]): boolean {
  const eligible = approvers.filter((groups) => isEligible(requirement, groups));
  if (eligible.length < requirement.quorum) return false;
  return !requirement.each_group || seatsEveryGroup(requirement.groups, eligible);
}

/** Bipartite matching: a person in two groups speaks for only one of them. */
function seatsEveryGroup(groups: readonly string[], approvers: readonly (readonly string[])[]): boolean {
  const seatOf = new Map<number, string>();
  const seat = (group: string, asked: Set<number>): boolean =>
    approvers.some((memberships, person) => {
      if (asked.has(person) || !memberships.includes(group)) return false;
      asked.add(person);
      const current = seatOf.get(person);
      if (current !== undefined && !seat(current, asked)) return false;
      seatOf.set(person, group);
      return true;
    });
  return groups.every((group) => seat(group, new Set()));
}
