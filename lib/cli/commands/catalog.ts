import { type Command, Option } from "commander";
import { HOST_NAMES, hostCatalog, type HostName } from "@/lib/contracts/hosts";
import { Problem } from "@/lib/contracts/problem";
import type { SourceFile } from "@/lib/server/services/source-file";
import { asUsage, readTextFile } from "../io";
import { operate } from "../operator";
import { serverIn, type ServerOptions, withServerOptions } from "./mcp";

interface ImportOptions extends ServerOptions {
  hook?: HostName;
  mcp?: true;
}

async function fileOfServer(command: string[], options: ServerOptions): Promise<SourceFile> {
  // Here the database settings, PGPASSWORD among them, are Countersign's own.
  const others = Object.entries(process.env).filter(([name]) => !/^(DATABASE_URL$|PG[A-Z])/.test(name));
  const { namespace, address } = serverIn(command, options, Object.fromEntries(others));
  const { catalogFileOf } = await import("@/lib/mcp/catalog-file");
  const text = await asUsage(() => catalogFileOf(namespace, address), "Cannot read the MCP server's tools: ");
  return { name: namespace, text };
}

async function filesFor(words: string[], { hook, mcp, ...server }: ImportOptions): Promise<SourceFile[]> {
  if (mcp) return [await fileOfServer(words, server)];
  if (Object.keys(server).length > 0) throw new Problem("invalid_request", "--name, --url and --header go with --mcp.");
  const files = await Promise.all(words.map(async (name) => ({ name, text: await readTextFile(name) })));
  return hook ? [...files, { name: hook, text: hostCatalog(hook) }] : files;
}

export function addCatalogCommands(program: Command): void {
  const command = program
    .command("catalog")
    .description("manage the capabilities that agents may propose")
    .command("import [files...]")
    .usage("FILE... | --hook HOST | --mcp --name NAMESPACE (-- COMMAND... | --url URL)")
    .description("add or replace namespaces: all of the files, or none")
    .addOption(new Option("--hook <host>", "a coding agent's built-in tools").choices(HOST_NAMES).conflicts("mcp"))
    .option("--mcp", "an MCP server's tools, as it describes them now");
  withServerOptions(command).action(async (words: string[], options: ImportOptions) => {
    const files = await filesFor(words, options);
    for (const { name, capabilityCount, changed } of (await operate("importCatalog", { files })).namespaces) {
      console.log(`${name}: ${capabilityCount} capabilities${changed ? "" : " (unchanged)"}`);
    }
  });
}
