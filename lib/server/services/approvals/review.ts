import { advance, isOpen, stateAt } from "@/lib/approval/machine";
import { isEligible } from "@/lib/approval/requirement";
import { mayDecide, unheard } from "@/lib/approval/routing";
import type { ApprovalDetail, Review } from "@/lib/contracts/approvals";
import { UNEVALUABLE_TEST } from "@/lib/policy/policy";
import type { Gate } from "../../gate";
import { authorize, isAllowed, type UserActor } from "../actor";
import { raisingAlarm } from "../alarms/raise";
import { passkeyStatus } from "../passkeys/register";
import { canReadArguments } from "../audience";
import { backgroundOf } from "./background";
import { loadApproval, type LoadedApproval } from "./load";
import { dueStep } from "./move";
import { queueRow } from "./queue-row";
import { groupsLeftToAsk } from "./reviewer";
import { considerVote } from "./vote";

/** Removes the intention, and the texts of votes and remarks, which may quote it. */
function redactApproval(loaded: LoadedApproval): LoadedApproval {
  return {
    ...loaded,
    intention: null,
    reviews: loaded.reviews.map(({ reviewer, verdict, at, signed }) => ({
      reviewer,
      verdict,
      at,
      signed,
      reason: null,
    })),
    remarks: loaded.remarks.map((remark) => ("text" in remark ? { ...remark, text: null } : remark)),
  };
}

/** Everything that the review page shows. The request itself is proved from the log. */
export async function reviewApproval(gate: Gate, actor: UserActor, { id }: { id: string }): Promise<ApprovalDetail> {
  authorize(actor, "approvals.open");
  const configuration = await gate.log.configuration();
  return raisingAlarm(gate, id, () =>
    gate.log.read(async (view) => {
      const logged = await loadApproval(view, id);
      const due = dueStep(logged, configuration, view.now);
      const loaded = due ? { ...logged, approval: advance(logged.approval, due) } : logged;
      const { approval, story } = loaded;
      if (approval.owner !== actor.email) authorize(actor, "approvals.read");
      const isRestricted = !canReadArguments(actor, { owner: approval.owner, approval });
      const visible = isRestricted ? redactApproval(loaded) : loaded;
      const { intention, reviews, remarks } = visible;
      const { requirement, intentionHash, addedGroups, votes } = approval;
      const state = stateAt(approval, view.now);
      const refusal = async (verdict: Review["verdict"]): Promise<ApprovalDetail["refusals"]["approve"]> => {
        const { refusal } = await considerVote(view, loaded, actor, { verdict, intentionHash });
        return refusal && refusal.code !== "step_up_required" ? refusal : null;
      };
      const mayComment = isOpen(state) && !isRestricted && isAllowed(actor, "approvals.vote");
      const mayReroute = mayComment && state === "pending" && mayDecide(approval, actor.groups);
      const last = due ?? story.steps.at(-1)?.entry;
      return {
        ...queueRow(approval, story.decision),
        state,
        decisionId: approval.decisionId,
        decideBy: story.decision.entry.approval!.expires_at,
        isRestricted,
        canonicalIntention: intention?.canonical ?? null,
        policyVersion: Number(story.decision.entry.record.policy_version),
        ruleIndex: story.decision.entry.rule_index!,
        ruleReason: loaded.intention?.ruleReason ?? null,
        hasUnevaluableTest: story.decision.entry.record.reason_codes.includes(UNEVALUABLE_TEST),
        requirement,
        awaitedGroups: unheard(
          addedGroups,
          votes.map(({ groups }) => groups),
        ),
        reviews,
        remarks,
        endedAt: isOpen(state) ? null : state === "expired" ? approval.deadline : approval.since,
        cancelledBecause: last?.type === "approval_cancelled" ? last.cause : null,
        mayHaveRun: approval.mayHaveRun ?? false,
        outcome: story.outcome?.entry.status ?? null,
        refusals: { approve: await refusal("approve"), reject: await refusal("reject") },
        stepUp: requirement.step_up ? await passkeyStatus(gate, view, actor.email) : null,
        needsAllowRequester:
          state === "pending" &&
          approval.owner === actor.email &&
          !requirement.allow_requester &&
          isEligible(requirement, actor.groups),
        mayComment,
        rerouteChoices: mayReroute ? await groupsLeftToAsk(view, loaded) : [],
        background: await backgroundOf(view, actor, visible),
        now: view.now,
      };
    }),
  );
}
