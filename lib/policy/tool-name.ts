import { sha256Hex } from "#sha256";
import { identifier, MAX_IDENTIFIER_LENGTH } from "@/lib/contracts/identifiers";
import { type Capability, fullName } from "./catalog";

const HASH_LENGTH = 8;
const MAX_STEM_LENGTH = 40;

/**
 * The name within `namespace` under which an MCP tool is gated. A name that is no identifier is reduced to its ASCII
 * letters and digits, and a hash of the whole name keeps it apart from others.
 */
export function getCapabilityName(namespace: string, toolName: string): string {
  if (toolName !== "" && identifier.safeParse(fullName(namespace, toolName)).success) return toolName;
  const words = toolName
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .match(/[a-z\d]+/gi) ?? ["tool"];
  const stemLength = Math.min(MAX_STEM_LENGTH, MAX_IDENTIFIER_LENGTH - `${namespace}.-`.length - HASH_LENGTH);
  return `${words.join("_").slice(0, Math.max(stemLength, 0))}-${sha256Hex(toolName).slice(0, HASH_LENGTH)}`;
}

/** `entry`, whose `name` is a tool's, under that tool's capability name. */
export function applyCapabilityName(namespace: string, entry: Capability): Capability {
  const name = getCapabilityName(namespace, entry.name);
  return name === entry.name ? entry : { ...entry, name, tool_name: entry.name };
}
