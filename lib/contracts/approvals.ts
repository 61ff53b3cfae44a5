import type { z } from "zod";
import type { Requirement } from "@/lib/approval/requirement";
import type { EntryOf } from "@/lib/evidence/entries";
import type { approvalBodySchema } from "./approval-body";
import type { Outcome } from "./outcome";
import type { PasskeyStatus } from "./passkeys";
import type { ProblemCode } from "./problem";

export const APPROVAL_STATES = ["pending", "approved", "rejected", "expired", "cancelled", "consumed"] as const;
export type ApprovalState = (typeof APPROVAL_STATES)[number];

export const VOTE_PATH = "/approvals/vote";
export const REJECT_MANY_PATH = "/approvals/reject";

export const MAX_PENDING_PER_AGENT = 100;
export const MAX_WAIT_SECONDS = 55;
export const MAX_REASON_LENGTH = 2000;
/** More than one agent may have pending, so that no agent can fill a page alone. */
export const QUEUE_PAGE_SIZE = 200;

// The schema has a file of its own, so that a page can import the constants above without zod.
export type ApprovalBody = z.infer<typeof approvalBodySchema>;
export type Review = ApprovalBody["reviews"][number];

/** Something other than a vote that happened to a request. `text` is null if it is erased or restricted. */
export type Remark = { at: string } & (
  | { kind: "comment"; author: string; text: string | null }
  | { kind: "reroute"; author: string; text: string | null; group: string }
  | { kind: "escalation"; group: string }
);

/** What the queue knows of a request. Times are RFC 3339 on the database's clock. */
export interface RequestSummary {
  id: string;
  state: ApprovalState;
  agent: string;
  /** The email of the agent's owner. Null for a service agent. */
  owner: string | null;
  capability: string;
  intentionHash: string;
  ruleId: string;
  logIndex: number;
  requestedAt: string;
  deadline: string;
  /** The groups whose turn it is. */
  asked: string[];
  voters: string[];
}

/** An argument that differs between two requests, in short. Null where it is absent. */
export interface Difference {
  path: string;
  before: string | null;
  after: string | null;
}

export interface ArgumentsPreview {
  /** The arguments in short, with secrets masked. Null if they cannot be read or `isRestricted`. */
  preview: string | null;
  /** The viewer may not read the arguments. */
  isRestricted: boolean;
}

export interface EarlierStep extends ArgumentsPreview {
  logIndex: number;
  at: string;
  capability: string;
  outcome: Outcome;
  approval: Pick<RequestSummary, "id" | "state"> | null;
}

export interface Background {
  /** The agent's latest decisions in the same correlation, oldest first. */
  steps: { listed: EarlierStep[]; hasMore: boolean };
  /** Earlier requests of the same agent, capability and rule that people decided, newest first. */
  like: {
    approved: number;
    rejected: number;
    latest: (RequestSummary & ArgumentsPreview)[];
    /** From the newest of them. Null if there is none, or an intention is erased or restricted. */
    differences: { listed: Difference[]; hasMore: boolean } | null;
  };
}

/** An approval as a reviewer sees it, proved from the log. */
export interface ApprovalDetail extends RequestSummary {
  decisionId: string;
  /** The deadline that it had while pending. */
  decideBy: string;
  /** The viewer may not read the arguments, nor the texts of votes and remarks, which may quote them. */
  isRestricted: boolean;
  canonicalIntention: string | null;
  policyVersion: number;
  ruleIndex: number;
  ruleReason: string | null;
  /** A rule's test could not be evaluated. `ruleReason` names the rule, the argument and the cause. */
  hasUnevaluableTest: boolean;
  requirement: Requirement;
  /** Groups added by re-routing or escalation whose approval is still missing. */
  awaitedGroups: string[];
  escalatesAt: string | null;
  reviews: Review[];
  remarks: Remark[];
  /** When a final state was reached. */
  endedAt: string | null;
  cancelledBecause: EntryOf<"approval_cancelled">["cause"] | null;
  /** It was open in a restored database, so an entry that the restore lost may have consumed it. */
  mayHaveRun: boolean;
  outcome: "succeeded" | "failed" | null;
  /** Why the viewer's vote would be refused, for each verdict; null where it would count. */
  refusals: Record<Review["verdict"], { code: ProblemCode; message: string } | null>;
  /** The viewer's passkeys, if the rule wants one. */
  stepUp: PasskeyStatus | null;
  /** The viewer owns the agent, and could approve such a request if its rule had `allow_requester`. */
  needsAllowRequester: boolean;
  mayComment: boolean;
  /** The groups to which the viewer may re-route it. */
  rerouteChoices: string[];
  background: Background;
  now: string;
}
