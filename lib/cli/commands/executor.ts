import { type Command, Option } from "commander";
import { operate } from "../operator";

export function addExecutorCommands(program: Command): void {
  const executor = program.command("executor").description("say where the gated loop runs each namespace's tools");
  executor
    .command("add <namespace>")
    .description("set or replace a namespace's executor")
    .addOption(new Option("--http <url>", "receives POST {capability, args, grant} and answers JSON").conflicts("mcp"))
    .option("--mcp <url>", "an MCP server, over Streamable HTTP")
    .action(async (namespace: string, { http, mcp }: { http?: string; mcp?: string }, command: Command) => {
      const url = http ?? mcp ?? command.error("error: give --http URL or --mcp URL.");
      await operate("addExecutor", { namespace, kind: http === undefined ? "mcp" : "http", url });
      const added = (await operate("listExecutors", undefined)).find((each) => each.namespace === namespace.trim());
      console.log(`The tools of ${namespace} now run at ${new URL(url).origin}.`);
      if (added?.capabilities === 0) console.error(`warning: the catalog has no namespace ${namespace} yet.`);
    });
  executor
    .command("list")
    .description("print each namespace, its kind of executor and the origin of its address")
    .action(async () => {
      const executors = await operate("listExecutors", undefined);
      for (const { namespace, kind, origin } of executors) console.log([namespace, kind, origin].join("\t"));
    });
  executor
    .command("remove <namespace>")
    .description("stop offering a namespace's tools to the model")
    .action(async (namespace: string) => {
      await operate("removeExecutor", { namespace });
      console.log(`Removed the executor of ${namespace}.`);
    });
}
