import { z } from "zod";
import { digestOfJson } from "@/lib/json/canonical";
import type { Capability } from "@/lib/policy/catalog";
import { sortSchemaSets } from "@/lib/policy/schema/sort";
import { getCapabilityName } from "@/lib/policy/tool-name";
import { jsonObject, MAX_REQUEST_BYTES } from "./decisions";
import { digest, identifier, MAX_IDENTIFIER_LENGTH } from "./identifiers";

/** In one part of an offer. */
export const MAX_OFFERED_TOOLS = 2000;
export const MAX_OFFER_BYTES = MAX_REQUEST_BYTES;
/** Each part counts as one. */
export const MAX_OFFERS_PER_AGENT = 20;
const MAX_TOOL_NAME_LENGTH = 1000;

export const offeredNamespace = identifier.regex(/^[^.]*$/, "cannot hold a dot");

const toolSchema = z.strictObject({
  name: z.string().min(1).max(MAX_TOOL_NAME_LENGTH).describe("The tool's own name."),
  description: z.string().optional().describe("What the model is told about the tool."),
  schema: jsonObject.describe("The JSON Schema of its arguments."),
});
export type OfferedTool = z.infer<typeof toolSchema>;

export const offerRequestSchema = z
  .strictObject({
    namespace: offeredNamespace.describe("Where the tools would go in the catalog."),
    tools: z.array(toolSchema).max(MAX_OFFERED_TOOLS).describe("All of the namespace's tools, or one part of them."),
    part: z.int32().nonnegative().optional().describe("The index of this part. Default: 0."),
    part_count: z.int32().positive().optional().describe("How many requests the list is split into. Default: 1."),
    dry_run: z.boolean().optional().describe("Only answers how the tools stand, and keeps no offer."),
  })
  .refine(({ part = 0, part_count = 1 }) => part < part_count, "part must be less than part_count.")
  .refine(
    ({ namespace, tools }) =>
      new Set(tools.map(({ name }) => getCapabilityName(namespace, name))).size === tools.length,
    "Two tools have one name.",
  )
  .refine(
    ({ namespace, tools }) =>
      tools.every(({ name }) => namespace.length + getCapabilityName(namespace, name).length < MAX_IDENTIFIER_LENGTH),
    `With its namespace, a name is longer than ${MAX_IDENTIFIER_LENGTH} characters.`,
  );

const standingSchema = z
  .enum(["accepted", "new", "changed", "unpinned"])
  .describe("In the catalog as offered; not in it; accepted in another form; or in it with no definition_digest.");
export type ToolStanding = z.infer<typeof standingSchema>;

export const offerBodySchema = z.object({
  tools: z
    .array(
      z.object({
        name: toolSchema.shape.name,
        standing: standingSchema,
        definition_digest: digest.optional().describe("The pin of an accepted tool. Send it with each decision."),
        out_of_scope: z
          .boolean()
          .optional()
          .describe("True if the agent's scopes exclude the tool, which is then not kept."),
      }),
    )
    .describe("How each offered tool stands."),
  frozen: z.boolean().optional().describe("True if the offer was not kept because the agent is frozen."),
});
export type OfferBody = z.infer<typeof offerBodySchema>;

export interface ComparedTool extends OfferedTool {
  /** The part after the namespace. */
  capabilityName: string;
  standing: ToolStanding;
  /** What the catalog has now. */
  current?: Capability | undefined;
}

export interface WaitingTool extends ComparedTool {
  /** JSON Pointers of the keywords that the gate would not check. */
  unchecked: string[];
}

export interface WaitingOffer {
  agent: string;
  namespace: string;
  part: number;
  /** Names what the admin saw, so that nothing else is accepted. */
  digest: string;
  offeredAt: string;
  tools: WaitingTool[];
}

/** What an admin accepts of a tool, and what its calls are then held to. */
export function definitionDigest({ description = "", schema }: OfferedTool): string {
  return digestOfJson({ description, schema });
}

/** Equal for definitions that differ only in the order of a set, such as `required`. */
export function computeSortedDigest(tool: OfferedTool): string {
  return definitionDigest({ ...tool, schema: sortSchemaSets(tool.schema) });
}
