// The part of the state machine that says who may take a step for which the time is right.
import type { ProblemCode } from "@/lib/contracts/problem";
import type { Approval, Refusal, Step } from "./machine";
import { isOutsideRule, mayDecide } from "./routing";

const MAX_REROUTES = 10;
const MAX_COMMENTS = 100;

export const OWN_AGENT: Refusal = {
  code: "requester_cannot_approve",
  message: "You own this agent, so someone else must approve its request, unless the rule has allow_requester: true.",
};

export function refusalOfActor(approval: Approval, step: Step, isEscalationDue: boolean): Refusal | undefined {
  const unless = (holds: boolean, code: ProblemCode, message: string): Refusal | undefined =>
    holds ? undefined : { code, message };
  const isPerson = step.actor.startsWith("user:");
  const isOwner = approval.owner !== null && step.actor === `user:${approval.owner}`;
  const { requirement, votes, reroutes, comments } = approval;
  switch (step.type) {
    case "approval_consumed":
      return unless(step.actor === approval.requester, "forbidden", "Only the agent that asked may use an approval.");
    case "approval_escalated": {
      const isDue = isEscalationDue && step.group === requirement.escalate?.to;
      return unless(isDue, "conflict", "No such escalation is due.");
    }
    case "approval_commented":
      return (
        unless(isPerson, "forbidden", "Only a person may comment.") ??
        unless(comments < MAX_COMMENTS, "conflict", `A request takes at most ${MAX_COMMENTS} comments.`)
      );
    case "approval_rerouted":
      return (
        unless(isPerson, "forbidden", "Only a person may re-route.") ??
        refusalOfOutsider(approval, step.groups) ??
        unless(reroutes < MAX_REROUTES, "conflict", `A request can be re-routed at most ${MAX_REROUTES} times.`) ??
        unless(
          step.required || !isOutsideRule(approval, step.group),
          "conflict",
          "A group that the rule does not name can only be required in addition.",
        )
      );
    case "vote":
      return (
        unless(isPerson, "forbidden", "Only a person may vote.") ??
        unless(!isEscalationDue, "conflict", "The request must be escalated first.") ??
        unless(
          !votes.some(({ actor }) => actor === step.actor),
          "already_voted",
          "You have already voted on this request.",
        ) ??
        refusalOfOutsider(approval, step.groups) ??
        (step.verdict === "approve" && isOwner && !requirement.allow_requester ? OWN_AGENT : undefined) ??
        unless(
          !requirement.step_up || step.verdict === "reject" || step.passkey !== undefined,
          "step_up_required",
          "The rule wants this approval signed with a passkey.",
        )
      );
    default:
      return undefined;
  }
}

function refusalOfOutsider(approval: Approval, groups: readonly string[]): Refusal | undefined {
  if (mayDecide(approval, groups)) return undefined;
  const names = [...new Set([...approval.requirement.groups, ...approval.addedGroups])].join(", ");
  return { code: "not_in_group", message: `Only reviewers in ${names} may decide this request.` };
}
