import type { Command } from "commander";
import { offeredNamespace } from "@/lib/contracts/offers";
import { Problem } from "@/lib/contracts/problem";
import type { ServerAddress } from "@/lib/mcp/transport";
import { asUsage, EXIT_FAULT, repeated } from "../io";

export interface ServerOptions {
  name?: string;
  url?: string;
  header?: string[];
}

export function withServerOptions(command: Command): Command {
  return command
    .option("--name <namespace>", "the MCP server's namespace: its tools become NAMESPACE.tool")
    .option("--url <url>", "the address of a Streamable HTTP server, in place of a command")
    .option("--header <line>", '"Name: value" to send to that address; may repeat', repeated);
}

function usage(message: string): Problem {
  return new Problem("invalid_request", message);
}

function headersOf(lines: string[]): Headers {
  try {
    return new Headers(lines.map((line) => /^([^:]+):(.*)$/.exec(line)!.slice(1) as [string, string]));
  } catch {
    // The value is not repeated: it is usually a secret.
    throw usage('--header must have the form "Name: value".');
  }
}

export function serverIn(
  command: string[],
  { name, url, header = [] }: ServerOptions,
  env: Record<string, string | undefined>,
): { namespace: string; address: ServerAddress } {
  const namespace = offeredNamespace.safeParse(name).data;
  if (!namespace) throw usage("Give --name a namespace such as files, with no dot or space.");
  if (command.length > 0 === (url !== undefined)) throw usage("Give either the server's command after --, or --url.");
  if (url === undefined) {
    if (header.length > 0) throw usage("--header goes with --url.");
    return { namespace, address: { command, env } };
  }
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw usage("--url must start with http:// or https://.");
  return { namespace, address: { url: new URL(url), headers: headersOf(header) } };
}

async function proxy(command: string[], options: ServerOptions): Promise<void> {
  const { namespace, address } = serverIn(command, options, process.env);
  const { serveOnStdio } = await import("@/lib/mcp/stdio");
  const fault = await asUsage(() => serveOnStdio(namespace, address), "The proxy cannot start: ");
  if (fault) console.error(`error: ${fault}`);
  // A request to a silent gate, or a child of the server's, must not keep a finished proxy alive.
  process.stdout.write("", () => process.exit(fault ? EXIT_FAULT : 0));
}

export function addMcpCommand(program: Command): void {
  withServerOptions(program.command("mcp [command...]"))
    .usage("--name NAMESPACE (-- COMMAND... | --url URL)")
    .description("gate an MCP server's tools, as a proxy on standard input and output")
    .action(proxy);
}
