import { type CallToolResult, Client, ProtocolError, type Tool } from "@modelcontextprotocol/client";
import { holdsUnsafeInteger } from "@/lib/json/value";
import type { Execution } from "@/lib/loop/ports";
import { openTransport, sayGoodbye } from "@/lib/mcp/transport";
import { unlessAborted } from "@/lib/sdk/waiting";
import { version } from "@/package.json";
import { boundedFetch, TOO_LARGE } from "../bounded-fetch";
import { excerptOf, resultOf } from "./answer";
import type { ToolCall } from "./call";

/** The signal sets the deadline. This only keeps the client's own out of the way. */
const DAY_MS = 86_400_000;

function textOf({ content }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    return part.type === "resource" && "text" in part.resource ? part.resource.text : `[${part.type} left out]`;
  });
  return parts.join("\n");
}

function executionOf(answer: CallToolResult): Execution {
  const { isError, structuredContent, content } = answer;
  if (isError) return { status: "failed", error: excerptOf(textOf(answer)) || "The tool reported an error." };
  const isRounded = holdsUnsafeInteger(structuredContent);
  if (isRounded && !content.some((part) => part.type === "text" && part.text !== "")) {
    const error = "The tool's result holds a number too large to read unchanged. It must send that as a string.";
    return { status: "outcome_unknown", error };
  }
  return { status: "succeeded", result: (isRounded ? undefined : structuredContent) ?? resultOf(textOf(answer)) };
}

/** Each call has a session of its own, so none depends on the instance that made the one before. */
export async function callMcp({
  url,
  capability,
  toolName,
  args,
  schema,
  grant,
  signal,
  onStart,
}: ToolCall): Promise<Execution> {
  const transport = openTransport({
    url: new URL(url),
    headers: new Headers(),
    fetch: (target, init = {}) => boundedFetch(target, init, { signal, onConnect: () => {} }),
  });
  const client = new Client(
    { name: "countersign", version },
    { versionNegotiation: { mode: "auto" }, inputRequired: { autoFulfill: false } },
  );
  try {
    await unlessAborted(client.connect(transport), signal);
    const name = toolName ?? capability.slice(capability.indexOf(".") + 1);
    // Given the definition, the client never lists the tools and sends the call again.
    const toolDefinition = { name, inputSchema: { ...schema, type: "object" } } as Tool;
    // The client does not fail a call whose event stream breaks. It would wait for the deadline.
    const broken = new Promise<never>((_, reject) => {
      client.onerror = (error) => error.message.includes(TOO_LARGE) && reject(new Error(TOO_LARGE));
    });
    onStart();
    const params = { name, arguments: args, _meta: { "countersign/grant": grant } };
    const answer = await Promise.race([client.callTool(params, { signal, timeout: DAY_MS, toolDefinition }), broken]);
    return executionOf(answer);
  } catch (error) {
    if (error instanceof ProtocolError) return { status: "failed", error: excerptOf(error.message) };
    throw error;
  } finally {
    await sayGoodbye(transport);
  }
}
