import type { Command } from "commander";
import { ALL_AGENTS } from "@/lib/approval/freeze";
import { describeFreezeResult } from "@/lib/contracts/freezes";
import { Problem } from "@/lib/contracts/problem";
import { operate } from "../operator";

interface Flags {
  all?: true;
  note?: string;
}

function scopeOf(agent: string | undefined, { all, note }: Flags): { agent?: string; note?: string } {
  if ((agent === undefined) === !all) throw new Problem("invalid_request", "Name one agent, or pass --all.");
  return { agent, note };
}

export function addFreezeCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    program
      .command(`${name} [agent]`)
      .description(description)
      .option("--all", "all agents, instead of one")
      .option("--note <text>", "why, for the people who see it");
  command("freeze", "block everything that an agent asks for, and cancel its open approvals").action(
    async (agent: string | undefined, flags: Flags) => {
      console.log(describeFreezeResult(await operate("freeze", scopeOf(agent, flags))));
    },
  );
  command("unfreeze", "lift a freeze").action(async (agent: string | undefined, flags: Flags) => {
    const { stillFrozen } = await operate("unfreeze", scopeOf(agent, flags));
    console.log(`Lifted the freeze of ${agent ?? "all agents"}.`);
    const names = stillFrozen.map((scope) => (scope === ALL_AGENTS ? "all agents" : scope));
    if (names.length > 0) console.log(`Still frozen: ${names.join(", ")}.`);
  });
}
