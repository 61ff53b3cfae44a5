import type { Command } from "commander";

type Actions = typeof import("./policy-actions");

/** Adds the commands that need no server. Their code loads only when one runs. */
export function addPolicyCommands(policy: Command): void {
  const add = (name: keyof Actions, operands: string, description: string): Command =>
    policy
      .command(`${name === "evaluate" ? "eval" : name} ${operands}`)
      .description(description)
      .option("--catalog <file...>", "catalog files; without any, every capability is taken as known")
      .action(async (...given: unknown[]) => {
        const command = given.at(-1) as Command;
        await (await import("./policy-actions"))[name](command.processedArgs as [string, string], command.opts());
      });
  const json = ["--json", "print JSON"] as const;
  add("check", "<file>", "find errors, shadowed rules and other gaps").option(...json);
  add("evaluate", "<file>", "decide JSON lines from standard input").option(
    "--agent <name>",
    "the agent, for lines that name none",
  );
  add("test", "<file>", "run the file's saved test cases").option(...json);
  add("diff", "<before> <after>", "show changed rules, and what becomes looser or tighter").option(...json);
}
