// Who is asked to decide, and what re-routing and escalation have added to the rule's demands. Neither takes any away.
import type { Approval } from "./machine";
import { isEligible, isSatisfied } from "./requirement";

/** Stands for every reviewer. No group can have this name. */
export const ANY_REVIEWER = "*";

type Approvers = readonly (readonly string[])[];

/** A group that the rule does not name can only be asked in addition, so its approval becomes a demand. */
export function isOutsideRule({ requirement }: Pick<Approval, "requirement">, group: string): boolean {
  return !isEligible(requirement, [group]);
}

export function mayDecide(
  { requirement, addedGroups }: Pick<Approval, "requirement" | "addedGroups">,
  groups: readonly string[],
): boolean {
  return isEligible(requirement, groups) || addedGroups.some((group) => groups.includes(group));
}

/** Those of `groups` from which nobody has approved. */
export function unheard(groups: readonly string[], approvers: Approvers): string[] {
  return groups.filter((group) => !approvers.some((memberships) => memberships.includes(group)));
}

export function meetsDemands(
  { requirement, addedGroups }: Pick<Approval, "requirement" | "addedGroups">,
  approvers: Approvers,
): boolean {
  return isSatisfied(requirement, approvers) && unheard(addedGroups, approvers).length === 0;
}

/** The groups whose turn it is, sorted. Being asked gives nobody a vote, and not being asked takes none away. */
export function askedGroups(approval: Approval): string[] {
  if (approval.state !== "pending") return [];
  const { requirement, addedGroups, routedTo, escalatesAt, votes } = approval;
  const approvers = votes.map(({ groups }) => groups);
  const asked = unheard(addedGroups, approvers);
  if (!isSatisfied(requirement, approvers)) {
    asked.push(...(routedTo ? [routedTo] : askedByRule(approval)));
    const escalatedTo = escalatesAt === null ? requirement.escalate?.to : undefined;
    if (escalatedTo && !isOutsideRule(approval, escalatedTo)) asked.push(escalatedTo);
  }
  return [...new Set(asked)].sort();
}

/** The group to escalate to is left in peace until then, if the others can decide without it. */
function askedByRule({ requirement: { groups, each_group, escalate } }: Approval): readonly string[] {
  if (groups.length === 0) return [ANY_REVIEWER];
  return each_group || groups.length === 1 ? groups : groups.filter((group) => group !== escalate?.to);
}
