import type { HostName } from "@/lib/contracts/hosts";
import { PATH_READINGS_ARGUMENT } from "@/lib/contracts/path-readings";
import { parseStrictJson } from "@/lib/json/strict";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { getPathApi, resolvePathArguments } from "./paths";

interface HookedCall {
  capability: string;
  args: JsonObject;
  /** The tool's own arguments as they are evaluated, if their `file_path` differs from the call's. */
  resolvedInput: JsonObject | undefined;
  workingDirectory: string | undefined;
  /** The host's conversation. */
  conversation: string | undefined;
}

/** Cursor's narrower events describe a call in their own ways. */
function toolIn(event: JsonObject): { name: Json | undefined; input: Json | undefined } {
  const { hook_event_name: kind, tool_name: name, tool_input: input, command = null } = event;
  if (kind === "beforeShellExecution") return { name: "Shell", input: { command } };
  return {
    name: kind === "beforeMCPExecution" && typeof name === "string" ? `MCP:${name}` : name,
    input: typeof input === "string" ? parseStrictJson(input, { allowsLargeIntegers: true }) : input,
  };
}

function getWorkingDirectory({ cwd, workspace_roots: roots }: JsonObject): string | undefined {
  const given = cwd || (Array.isArray(roots) && roots.length === 1 ? roots[0] : undefined);
  if (typeof given !== "string") return undefined;
  // A workspace root on Windows can be the path of a file URL, as in /c:/work.
  const directory = given.replace(/^\/(?=[a-z]:\/)/i, "");
  return getPathApi(directory).isAbsolute(directory) ? directory : undefined;
}

/** The call that a host describes on the hook's standard input. */
export function readCall(host: HostName, bytes: Uint8Array): HookedCall {
  const event = parseStrictJson(bytes, { allowsLargeIntegers: true });
  if (!isJsonObject(event)) throw new Error("The hook's input is not a JSON object.");
  const { name, input } = toolIn(event);
  if (typeof name !== "string" || !isJsonObject(input)) {
    throw new Error("The hook's input needs a tool_name and a tool_input object.");
  }
  const workingDirectory = getWorkingDirectory(event);
  const boundPaths = [event.resolved_paths].flat().filter((path) => typeof path === "string");
  // What a path means to an MCP server is its own affair. Any other tool is the host's, known to this release or not.
  const isServed = /^(mcp_|MCP:)/.test(name) || Boolean(event.mcp_server ?? event.mcp_context);
  const id = event.session_id ?? event.conversation_id;
  const { args, pathReadings } = isServed
    ? { args: input }
    : resolvePathArguments({ host, tool: name, input, workingDirectory, boundPaths });
  return {
    capability: `${host}.${name}`,
    args: pathReadings ? { ...args, [PATH_READINGS_ARGUMENT]: pathReadings } : args,
    resolvedInput: args.file_path === input.file_path ? undefined : args,
    workingDirectory,
    conversation: typeof id === "string" && /^[\w-]{1,200}$/.test(id) ? id : undefined,
  };
}
