import { z } from "zod";
import { jsonObject } from "./decisions";
import { digest, identifier } from "./identifiers";
import { runRequest } from "./runs";

export const runRequestSchema = z.strictObject({
  request: runRequest.describe("What to do, in words and with real values. The model sees tokens in their place."),
});

const resultSchema = z.object({
  step: z.int().positive().describe("From 1."),
  capability: identifier.describe("The tool that was called."),
  args: jsonObject.optional().describe("With real values. Left out once erased."),
  decision_id: identifier.describe("The decision that let it run."),
  status: z.enum(["running", "succeeded", "failed", "outcome_unknown"]).describe("How the call ended."),
  result: z.unknown().optional().describe("What the tool answered, with real values."),
  error: z.string().optional().describe("Why it failed, or why its outcome is unknown."),
  warning: z.string().optional().describe("The rule's reason, if the decision was warn."),
});

export const runBodySchema = z.object({
  status: z.enum(["completed", "suspended", "denied", "failed"]).describe("Where the run stands."),
  run_id: identifier.describe("The correlation id of the run's entries in the log."),
  results: z.array(resultSchema).describe("Every step whose tool was called, from the start of the run."),
  summary: z.string().optional().describe("With completed: the model's last words, with real values."),
  approval_id: identifier.optional().describe("With suspended: what to wait for, and then to resume."),
  intention_hash: digest.optional().describe("With suspended: the hash that the reviewer sees."),
  approval_url: z.string().optional().describe("With suspended: where a reviewer decides."),
  code: identifier.optional().describe("With denied or failed: the cause."),
  reason: z.string().optional().describe("The cause in words; with suspended, why an approved step cannot run yet."),
});
export type RunBody = z.infer<typeof runBodySchema>;
