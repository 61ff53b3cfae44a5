import { Argument, type Command } from "commander";
import { HOST_NAMES, type HostName } from "@/lib/contracts/hosts";
import type { SetupOptions } from "./hook-setup";

const RUNNING = `
The hook itself, which a coding agent starts before each tool call:
  countersign hook ${HOST_NAMES.join("|")} [--server URL] [--key-file FILE] [--deadline SECONDS]`;

/** `hook HOST` itself never gets here: bin/countersign.mjs hands it to lib/hooks. */
export function addHookCommands(program: Command): void {
  const hook = program.command("hook").description("gate a coding agent's tools").addHelpText("after", RUNNING);
  const setup = (name: string, description: string): Command =>
    hook
      .command(name)
      .description(description)
      .addArgument(new Argument("<host>").choices(HOST_NAMES))
      .option("--deadline <seconds>", "how long a call may wait for reviewers", "570");

  setup("config", "print the settings that switch the hook on").action(async (host: HostName, options: SetupOptions) =>
    (await import("./hook-setup")).printHook(host, options),
  );
  setup("install", "add the hook to the host's settings in your home folder")
    .option("--project [folder]", "use a project's settings instead")
    .action(async (host: HostName, options: SetupOptions) => (await import("./hook-setup")).installHook(host, options));
}
