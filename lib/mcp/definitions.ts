import type { Tool } from "@modelcontextprotocol/client";
import { MAX_OFFER_BYTES, offerRequestSchema, type OfferedTool } from "@/lib/contracts/offers";
import { MAX_DEPTH, MAX_VALUES, parseStrictJson } from "@/lib/json/strict";
import { quoted } from "@/lib/policy/text";
import { getCapabilityName } from "@/lib/policy/tool-name";
import { roundLargeIntegers } from "./large-integers";
import { log } from "./messages";

const MAX_PAGES = 100;
/** What one request has for tools, with a margin for its other fields. */
export const OFFER_CAPACITY = { byteCount: MAX_OFFER_BYTES - 1024, valueCount: MAX_VALUES - 16 };

export interface ListedTool {
  /** As the server lists it. */
  tool: Tool;
  definition: OfferedTool;
  /** The size of `definition` in an offer. */
  byteCount: number;
  valueCount: number;
}

/** Throws if the gate would refuse an offer of `tool`. */
function readTool(namespace: string, tool: Tool): ListedTool {
  const { name, description, inputSchema } = tool;
  // The catalog stores a schema's numbers as doubles, and a pin covers what it stores.
  const definition = { name, description: description ?? undefined, schema: roundLargeIntegers(inputSchema ?? {}) };
  const { data, error } = offerRequestSchema.safeParse({ namespace, tools: [definition] });
  if (!data) throw new Error(error.issues.map(({ path, message }) => `${String(path.at(-1))}: ${message}.`).join(" "));
  const text = JSON.stringify(definition);
  const listed = { tool, definition: data.tools[0]!, byteCount: Buffer.byteLength(text) + 1, valueCount: 0 };
  if (listed.byteCount > OFFER_CAPACITY.byteCount)
    throw new Error(`It is larger than ${MAX_OFFER_BYTES / 2 ** 20} MiB.`);
  parseStrictJson(text, {
    maxDepth: MAX_DEPTH - 2,
    maxValues: OFFER_CAPACITY.valueCount,
    onValueCount: (valueCount) => (listed.valueCount = valueCount),
  });
  return listed;
}

/** Reads every page of `tools/list`. A tool that cannot be gated is left out, with a line on standard error. */
export async function readTools(
  namespace: string,
  requestPage: (cursor: string | undefined) => Promise<Record<string, unknown>>,
): Promise<ListedTool[]> {
  const toolsByCapability = new Map<string, ListedTool>();
  let cursor: string | undefined;
  for (let pageCount = 0; pageCount < MAX_PAGES; pageCount++) {
    const { tools, nextCursor } = await requestPage(cursor);
    if (!Array.isArray(tools)) throw new Error("The MCP server's list of tools is not a list.");
    for (const tool of tools as Tool[]) {
      try {
        const listed = readTool(namespace, tool);
        const capabilityName = getCapabilityName(namespace, tool.name);
        if (toolsByCapability.has(capabilityName)) throw new Error("An earlier tool has the same name.");
        toolsByCapability.set(capabilityName, listed);
      } catch (error) {
        log(`The tool ${quoted(String(tool?.name))} is left out. ${(error as Error).message}`);
      }
    }
    if (typeof nextCursor !== "string") return [...toolsByCapability.values()];
    cursor = nextCursor;
  }
  throw new Error(`The MCP server's list of tools has more than ${MAX_PAGES} pages.`);
}
