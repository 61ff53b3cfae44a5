import {
  type ComparedTool,
  computeSortedDigest,
  definitionDigest,
  type OfferedTool,
  type ToolStanding,
} from "@/lib/contracts/offers";
import { isJsonObject, type JsonObject, member } from "@/lib/json/value";
import { type Capability, type Catalog, fullName } from "./catalog";
import { SCOPE_SUFFIX } from "./field";
import { MAX_PATTERN_LENGTH } from "./limits";
import { isHandWritten } from "./pins";
import { findSchemaIssues } from "./schema/issues";
import { getCapabilityName } from "./tool-name";

function matchesPin(tool: OfferedTool, { definition_digest, sorted_digest, schema }: Capability): boolean {
  if (definitionDigest(tool) === definition_digest) return true;
  const sortedDigest = computeSortedDigest(tool);
  if (sortedDigest === (sorted_digest ?? definition_digest)) return true;
  // A pin from an earlier version has no `sorted_digest`, but its entry may still hold the schema that was pinned.
  const stored = schema && { ...tool, schema };
  return !!stored && definitionDigest(stored) === definition_digest && computeSortedDigest(stored) === sortedDigest;
}

function getToolStatus(tool: OfferedTool, current: Capability | undefined): ToolStanding {
  if (!current) return "new";
  if (current.definition_digest === undefined) return "unpinned";
  return matchesPin(tool, current) ? "accepted" : "changed";
}

export function compareWithCatalog(catalog: Catalog, namespace: string, tool: OfferedTool): ComparedTool {
  const capabilityName = getCapabilityName(namespace, tool.name);
  const current = catalog.get(fullName(namespace, capabilityName))?.capability;
  return { ...tool, capabilityName, standing: getToolStatus(tool, current), current };
}

/** Earlier versions accepted some tools without their schema. Accepting such a tool again applies it. */
export function needsReview({ standing, current }: ComparedTool): boolean {
  return standing !== "accepted" || (!isHandWritten(current!) && !current!.schema);
}

/** `required_args` also refuse null, so an argument that may be null is left to the schema. */
function requiredArguments({ required, properties }: JsonObject): string[] {
  if (!Array.isArray(required) || !isJsonObject(properties)) return [];
  return [...new Set(required)].filter((name): name is string => {
    if (typeof name !== "string" || !name || name.length > MAX_PATTERN_LENGTH || name.endsWith(SCOPE_SUFFIX)) {
      return false;
    }
    const property = member(properties, name);
    return (
      isJsonObject(property) && typeof property.type === "string" && property.type !== "null" && !property.nullable
    );
  });
}

/** The catalog entry for a tool, under the tool's own name. A keyword that cannot be applied is listed in `unchecked`. */
export function capabilityOf(tool: OfferedTool): Capability {
  const { name, schema } = tool;
  const description = tool.description?.trim();
  const unchecked = findSchemaIssues(schema).map(({ pointer }) => pointer);
  const digest = definitionDigest(tool);
  const sortedDigest = computeSortedDigest(tool);
  return {
    name,
    required_args: requiredArguments(schema),
    ...(description && { description }),
    schema,
    ...(unchecked.length > 0 && { unchecked }),
    definition_digest: digest,
    ...(sortedDigest !== digest && { sorted_digest: sortedDigest }),
  };
}
