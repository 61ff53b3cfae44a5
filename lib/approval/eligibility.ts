import { may, type Role } from "@/lib/contracts/roles";
import type { Approval } from "./machine";
import { mayDecide } from "./routing";

interface Voter {
  email: string;
  roles: readonly Role[];
  groups: readonly string[];
}

/** Whether `email` is the agent's owner and the rule has `allow_requester`. It stands in for the reviewer role. */
export function isAllowedOwner(
  { owner, requirement }: Pick<Approval, "owner" | "requirement">,
  email: string,
): boolean {
  return owner === email && requirement.allow_requester === true;
}

/** Whether the roles and groups of `voter` permit a vote, whatever the state. A requester may still only reject. */
export function canDecide(approval: Pick<Approval, "owner" | "requirement" | "addedGroups">, voter: Voter): boolean {
  const hasRole = may(voter.roles, "approvals.vote") || isAllowedOwner(approval, voter.email);
  return hasRole && mayDecide(approval, voter.groups);
}
