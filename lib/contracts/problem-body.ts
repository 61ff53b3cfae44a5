import { z } from "zod";

/** An RFC 9457 problem document. */
export const problemBodySchema = z.object({
  type: z.literal("about:blank").describe("The code tells problems apart."),
  title: z.string().describe("The HTTP status in words."),
  status: z.int().min(400).max(599).describe("The HTTP status."),
  code: z.string().describe("Stable. Branch on this."),
  detail: z.string().describe("The cause, for a person."),
});
export type ProblemBody = z.infer<typeof problemBodySchema>;
