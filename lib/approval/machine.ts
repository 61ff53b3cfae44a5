// The approval state machine. It advances on log entries, so the server and an offline checker replay the same story.
import type { ApprovalState } from "@/lib/contracts/approvals";
import type { ProblemCode } from "@/lib/contracts/problem";
import type { Entry, EntryOf } from "@/lib/evidence/entries";
import type { Requirement } from "./requirement";
import { isOutsideRule, meetsDemands } from "./routing";
import { refusalOfActor } from "./standing";

export const STEP_TYPES = [
  "vote",
  "approval_expired",
  "approval_cancelled",
  "approval_consumed",
  "approval_rerouted",
  "approval_escalated",
  "approval_commented",
] as const;
/** An entry that moves an approval. */
export type Step = EntryOf<(typeof STEP_TYPES)[number]>;

export interface Approval {
  readonly id: string;
  readonly decisionId: string;
  /** The asking agent, as the log writes actors. */
  readonly requester: string;
  /** The email of the agent's owner. Null for a service agent. */
  readonly owner: string | null;
  readonly intentionHash: string;
  readonly requirement: Requirement;
  readonly state: ApprovalState;
  /** When the state was entered. */
  readonly since: string;
  /** The deadline to decide and, once approved, to consume. */
  readonly deadline: string;
  /** When a vote approved or rejected it. */
  readonly decidedAt: string | null;
  readonly votes: readonly EntryOf<"vote">[];
  /** Groups that must each give an approval, on top of what the rule demands. */
  readonly addedGroups: readonly string[];
  /** The group that a reviewer has handed the request to, until one of its members votes. */
  readonly routedTo: string | null;
  /** Null if the rule does not escalate, or already has. */
  readonly escalatesAt: string | null;
  readonly reroutes: number;
  readonly comments: number;
  /** Set if it was open in a restored database: an entry that the restore lost may have consumed it. */
  readonly mayHaveRun?: true;
}

export interface Refusal {
  readonly code: ProblemCode;
  readonly message: string;
}

const REFUSAL_IN_STATE: Record<ApprovalState, Refusal> = {
  pending: { code: "approval_pending", message: "This request is still waiting for review." },
  approved: { code: "approval_approved", message: "This request has already been approved." },
  rejected: { code: "approval_rejected", message: "This request was rejected." },
  expired: { code: "approval_expired", message: "This request has expired." },
  cancelled: { code: "approval_cancelled", message: "This request was cancelled." },
  consumed: { code: "already_consumed", message: "This approval has already been used." },
};

const MAY_HAVE_RUN = "This request was closed after the database was restored. Its action may have run already.";

export const INTENTION_MISMATCH: Refusal = {
  code: "intention_mismatch",
  message: "This is not the intention that was submitted for review: the hashes differ.",
};

export function isStep(entry: Entry): entry is Step {
  return (STEP_TYPES as readonly string[]).includes(entry.type);
}

/** The approval that a decision opened, if it opened one. */
export function approvalOpenedBy({ approval, record, actor, owner, at }: EntryOf<"decision">): Approval | undefined {
  return (
    approval && {
      id: approval.id,
      decisionId: record.decision_id,
      requester: actor,
      owner: owner ?? null,
      intentionHash: record.inputs_digest,
      requirement: approval.requirement,
      state: "pending",
      since: at,
      deadline: approval.expires_at,
      decidedAt: null,
      votes: [],
      addedGroups: [],
      routedTo: null,
      escalatesAt: approval.requirement.escalate ? secondsAfter(at, approval.requirement.escalate.after) : null,
      reroutes: 0,
      comments: 0,
    }
  );
}

export function isOpen(state: ApprovalState): boolean {
  return state === "pending" || state === "approved";
}

/** A deadline counts from the moment it passes, whether or not the expiry has been logged yet. */
export function stateAt({ state, deadline }: Pick<Approval, "state" | "deadline">, at: string): ApprovalState {
  return isOpen(state) && Date.parse(at) >= Date.parse(deadline) ? "expired" : state;
}

export function isEscalationDue(approval: Approval, at: string): boolean {
  const { escalatesAt } = approval;
  return escalatesAt !== null && stateAt(approval, at) === "pending" && Date.parse(at) >= Date.parse(escalatesAt);
}

/** The fields by which an entry names its approval. */
export function about(approval: Approval): Pick<Step, "approval_id" | "decision_id" | "intention_hash"> {
  return { approval_id: approval.id, decision_id: approval.decisionId, intention_hash: approval.intentionHash };
}

/** Why the step may not happen, or undefined if it may. */
export function refusalOf(approval: Approval, step: Step): Refusal | undefined {
  const state = stateAt(approval, step.at);
  const isDue = {
    vote: state === "pending",
    approval_consumed: state === "approved",
    approval_cancelled: isOpen(state),
    approval_expired: state === "expired" && isOpen(approval.state),
    approval_rerouted: state === "pending",
    approval_escalated: state === "pending",
    approval_commented: isOpen(state),
  }[step.type];
  if (!isDue)
    return approval.mayHaveRun ? { ...REFUSAL_IN_STATE[state], message: MAY_HAVE_RUN } : REFUSAL_IN_STATE[state];
  if (step.approval_id !== approval.id || step.intention_hash !== approval.intentionHash) return INTENTION_MISMATCH;
  return refusalOfActor(approval, step, isEscalationDue(approval, step.at));
}

/** Applies a step that `refusalOf` lets pass. */
export function advance(approval: Approval, step: Step): Approval {
  const enter = (state: ApprovalState): Approval => ({ ...approval, state, since: step.at });
  const adding = (group: string, isDemand: boolean): readonly string[] =>
    isDemand ? [...new Set([...approval.addedGroups, group])] : approval.addedGroups;
  const restored = "cause" in step && step.cause === "restored" ? ({ mayHaveRun: true } as const) : undefined;
  switch (step.type) {
    case "approval_commented":
      return { ...approval, comments: approval.comments + 1 };
    case "approval_rerouted": {
      const addedGroups = adding(step.group, step.required);
      return { ...approval, addedGroups, routedTo: step.group, reroutes: approval.reroutes + 1 };
    }
    case "approval_escalated":
      return { ...approval, addedGroups: adding(step.group, isOutsideRule(approval, step.group)), escalatesAt: null };
    case "approval_expired":
      return { ...approval, ...restored, state: "expired", since: approval.deadline };
    case "approval_cancelled":
      return { ...enter("cancelled"), ...restored };
    case "approval_consumed":
      return enter("consumed");
    case "vote": {
      const votes = [...approval.votes, step];
      if (step.verdict === "reject") return { ...enter("rejected"), votes, decidedAt: step.at };
      const approvers = votes.map(({ groups }) => groups);
      const routedTo = step.groups.some((group) => group === approval.routedTo) ? null : approval.routedTo;
      if (!meetsDemands(approval, approvers)) return { ...approval, votes, routedTo };
      return {
        ...enter("approved"),
        votes,
        decidedAt: step.at,
        deadline: secondsAfter(step.at, approval.requirement.use_within),
      };
    }
  }
}

export function secondsAfter(at: string, seconds: number): string {
  return new Date(Date.parse(at) + seconds * 1000).toISOString();
}
