// What reviewers send.
import { z } from "zod";
import { assertionSchema } from "@/lib/evidence/webauthn";
import { MAX_REASON_LENGTH, QUEUE_PAGE_SIZE } from "./approvals";
import { digest, shortName } from "./identifiers";

export const prose = z
  .string()
  .trim()
  .max(MAX_REASON_LENGTH, `must be at most ${MAX_REASON_LENGTH} characters`)
  .overwrite((text) => text.toWellFormed());

const NEEDS_REASON = "Give a reason to reject. The agent will read it.";
const request = { id: z.string(), intentionHash: digest };
const words = { reason: prose.default(""), suggestion: prose.default("") };

export const ballotSchema = z
  .object({ ...request, ...words, verdict: z.enum(["approve", "reject"]), passkey: assertionSchema.optional() })
  .refine(({ verdict, reason }) => verdict === "approve" || reason, NEEDS_REASON)
  .refine(
    ({ verdict, suggestion }) => verdict === "reject" || !suggestion,
    "A change can only be suggested with a rejection: an approval covers the request exactly as it is.",
  );
/** `intentionHash` is as the reviewer's browser computed it from what it showed. */
export type Ballot = z.input<typeof ballotSchema>;

export const rejectionsSchema = z
  .object({ requests: z.array(z.object(request)).min(1).max(QUEUE_PAGE_SIZE), ...words })
  .refine(({ reason }) => reason, NEEDS_REASON);
export type Rejections = z.input<typeof rejectionsSchema>;

export interface RejectionsResult {
  rejected: number;
  refused: { id: string; message: string }[];
}

export const commentSchema = z.object({ id: z.string(), text: prose.min(1, "must not be empty") });
export const rerouteSchema = commentSchema.extend({ group: shortName, required: z.boolean().default(false) });
