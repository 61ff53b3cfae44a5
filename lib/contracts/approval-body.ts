import { z } from "zod";
import { APPROVAL_STATES } from "./approvals";
import { digest, identifier } from "./identifiers";

const time = z.string().meta({ format: "date-time" });

const reviewSchema = z.object({
  reviewer: z.string().describe("Their email."),
  verdict: z.enum(["approve", "reject"]).describe("Their vote."),
  reason: z.string().nullable().describe("What they wrote, if anything."),
  at: time.describe("When they voted."),
  suggestion: z.string().optional().describe("With a rejection: what to change in a new request."),
  signed: z.literal(true).optional().describe("Present if a passkey signed the vote."),
});

/** An approval as its agent sees it. */
export const approvalBodySchema = z.object({
  id: identifier.describe("Names the approval in the routes."),
  decision_id: identifier.describe("The decision that opened it."),
  state: z.enum(APPROVAL_STATES).describe("All but pending and approved are final."),
  intention_hash: digest.describe("The digest of the canonical intention's UTF-8 bytes."),
  canonical_intention: z.string().nullable().describe("The RFC 8785 text that reviewers see. Null once erased."),
  expires_at: time.describe("The deadline to decide and, once approved, to consume."),
  url: z.string().describe("Where a reviewer decides."),
  outdated: z
    .literal(true)
    .optional()
    .describe("It was consumed before a publish, a catalog change, a revocation or a freeze."),
  may_have_run: z
    .literal(true)
    .optional()
    .describe("It was open in a database that was restored, so it may have been consumed since."),
  reviews: z.array(reviewSchema).describe("The votes so far."),
});
