import type { JsonObject } from "@/lib/json/value";

/** One call of one tool. An executor makes it once, whatever happens. */
export interface ToolCall {
  url: string;
  capability: string;
  /** The MCP tool's own name, if the catalog has one for it. */
  toolName?: string | undefined;
  args: JsonObject;
  schema: JsonObject | undefined;
  grant: string;
  signal: AbortSignal;
  /** To be called as soon as the tool may have been reached. A throw after that leaves the outcome unknown. */
  onStart(): void;
}
