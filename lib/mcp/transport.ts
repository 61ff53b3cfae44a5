import { type FetchLike, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { unlessAborted } from "@/lib/sdk/waiting";
import { fetchWithoutTimeout } from "./http";
import { MAX_MESSAGE_BYTES } from "./messages";

const GOODBYE_MS = 1000;

/** An MCP server: a program to start, or a Streamable HTTP address. */
export type ServerAddress =
  { command: string[]; env: Record<string, string | undefined> } | { url: URL; headers: Headers; fetch?: FetchLike };

export function openTransport(address: ServerAddress): Transport {
  if ("url" in address)
    return new StreamableHTTPClientTransport(address.url, {
      requestInit: { headers: address.headers },
      fetch: address.fetch ?? fetchWithoutTimeout,
    });
  const [command, ...args] = address.command;
  // A server that had the key could ask in the agent's name.
  const inherited = Object.entries(address.env).filter(
    ([name, value]) => !/^COUNTERSIGN_/i.test(name) && value !== undefined,
  );
  const env = Object.fromEntries(inherited) as Record<string, string>;
  return new StdioClientTransport({ command: command!, args, env, maxBufferSize: MAX_MESSAGE_BYTES });
}

/** Ends the session, if the server keeps one, and closes the transport. */
export async function sayGoodbye(transport: Transport): Promise<void> {
  if (transport instanceof StreamableHTTPClientTransport) {
    await unlessAborted(transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
  }
  await transport.close();
}
