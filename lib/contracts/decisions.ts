import { z } from "zod";
import { correlationSchema, recordSchema } from "@/lib/evidence/record";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { approvalBodySchema } from "./approval-body";
import { digest, email, identifier } from "./identifiers";
import { OUTCOMES } from "./outcome";

export const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
export const MAX_IDEMPOTENCY_KEY_LENGTH = 255;

// Checked in place: a copy made by zod would lose an argument named __proto__.
export const jsonObject = z.custom<JsonObject>(isJsonObject, "must be a JSON object").meta({ type: "object" });
const logIndex = z.int().nonnegative().describe("The entry's position in the log.");

const contextSchema = z
  .strictObject({ purpose: z.string(), resource: z.string(), data_boundary: z.string(), environment: z.string() })
  .partial();

export const decisionRequestSchema = z.strictObject({
  capability: identifier.describe("NAMESPACE.name, as in the catalog."),
  args: jsonObject.optional().describe("The action's arguments. Empty if left out."),
  rationale: z.string().optional().describe("The model's explanation. Reviewers see it; rules never do."),
  on_behalf_of: z
    .string()
    .refine((text) => email.safeParse(text).success, "must be an email address")
    .optional()
    .describe("The email of the person for whom the agent acts, who then cannot approve."),
  context: contextSchema.optional().describe("Rules can test these, so set them in code, never from a model's output."),
  correlation: correlationSchema.partial().optional().describe("Ids for the record. Missing ones are made up."),
  definition_digest: digest
    .optional()
    .describe("Of the tool's offered {description, schema}. If the catalog pins another, the decision is block."),
  grant: z.boolean().optional().describe("Asks for a grant with allow or warn."),
});
export type DecisionRequest = z.infer<typeof decisionRequestSchema>;

/** What is hashed, shown to the reviewer and run. */
export interface Intention extends Pick<DecisionRequest, "capability" | "context" | "on_behalf_of"> {
  agent: string;
  args: JsonObject;
  rationale: string;
  /** Drawn by the server, so that a hash names one request and short values cannot be guessed from it. */
  nonce: string;
}

export const decisionBodySchema = z.object({
  decision: z
    .enum(OUTCOMES)
    .describe("Run it, run it and pass the reason on, wait for the approval, or do not run it."),
  reason: z.string().describe("Why, in words."),
  record: recordSchema.describe("The decision as the log holds it."),
  record_digest: digest.describe("The digest of the record's RFC 8785 form."),
  log_index: logIndex,
  approval: approvalBodySchema.optional().describe("Given with require_approval."),
  grant: z.string().optional().describe("A JWT, given with allow or warn if it was asked for."),
});
export type DecisionBody = z.infer<typeof decisionBodySchema>;

export const consumeRequestSchema = z.strictObject({
  capability: z.string().describe("The capability that is about to run."),
  args: jsonObject.optional().describe("The arguments that are about to run. They must equal the reviewed ones."),
});

export const consumeBodySchema = z.object({
  state: z.literal("consumed").describe("The approval is used up."),
  grant: z.string().describe("A JWT that lets the tool's own server check the call."),
});
export type ConsumeBody = z.infer<typeof consumeBodySchema>;

export const outcomeRequestSchema = z.strictObject({
  status: z.enum(["succeeded", "failed"]).describe("How the action ended."),
  result_digest: digest.optional().describe("Binds the result to the log without disclosing it."),
});

export const outcomeBodySchema = z.object({
  decision_id: identifier.describe("The decision that let the action run."),
  ...outcomeRequestSchema.shape,
  log_index: logIndex,
});
export type OutcomeBody = z.infer<typeof outcomeBodySchema>;
