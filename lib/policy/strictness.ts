import { approversNeeded, type Requirement } from "@/lib/approval/requirement";
import { isOutsideRule } from "@/lib/approval/routing";
import { OUTCOMES, type Outcome } from "@/lib/contracts/outcome";
import type { Verdict } from "./policy";

export type Direction = "looser" | "tighter";

/** An outcome, with what its approval demands if it needs one. */
export interface Terms {
  decision: Outcome;
  requirement?: Requirement | undefined;
}

export function strictness(outcome: Outcome): number {
  return OUTCOMES.indexOf(outcome);
}

/** The group whose approval an escalation would add, if it would add one. */
function escalationDemand(requirement: Requirement): string | undefined {
  const group = requirement.escalate?.to;
  return group && isOutsideRule({ requirement }, group) ? group : undefined;
}

/** Whether `after` lets anything through that `before` would not. */
function relaxes(before: Requirement, after: Requirement): boolean {
  const admitsOthers =
    before.groups.length > 0 &&
    (after.groups.length === 0 || after.groups.some((group) => !before.groups.includes(group)));
  const dropsSeat =
    before.each_group &&
    before.groups.length > 1 &&
    !(after.each_group && before.groups.every((group) => after.groups.includes(group)));
  const lastsLonger = after.ttl > before.ttl || after.use_within > before.use_within;
  const dropsStepUp = before.step_up === true && !after.step_up;
  const admitsRequester = after.allow_requester === true && !before.allow_requester;
  const dropsEscalation =
    escalationDemand(before) !== undefined &&
    !(escalationDemand(after) === escalationDemand(before) && after.escalate!.after <= before.escalate!.after);
  return (
    dropsStepUp ||
    admitsRequester ||
    dropsEscalation ||
    admitsOthers ||
    dropsSeat ||
    lastsLonger ||
    approversNeeded(after) < approversNeeded(before)
  );
}

export function isAtLeastAsStrict(requirement: Requirement, other: Requirement): boolean {
  return !relaxes(other, requirement);
}

/** How a verdict changed, if it did. */
export function directionOf(before: Verdict, after: Verdict): Direction | undefined {
  const termsOf = ({ decision, rule }: Verdict): Terms => ({ decision, requirement: rule?.approval });
  return directionBetween(termsOf(before), termsOf(after));
}

/** An approval that is easier in any one way counts as looser. */
export function directionBetween(before: Terms, after: Terms): Direction | undefined {
  if (before.decision !== after.decision)
    return strictness(after.decision) < strictness(before.decision) ? "looser" : "tighter";
  const [was, is] = [before.requirement, after.requirement];
  if (before.decision !== "require_approval" || !was || !is) return undefined;
  return relaxes(was, is) ? "looser" : relaxes(is, was) ? "tighter" : undefined;
}
