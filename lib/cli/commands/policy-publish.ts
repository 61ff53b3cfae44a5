import type { Command } from "commander";
import { readTextFile } from "../io";
import { operate } from "../operator";

export function addPolicyPublishCommand(policy: Command): void {
  policy
    .command("publish <file>")
    .description("make a policy file the live rules, as a new version")
    .option("--accept-findings", "publish although a restriction is shadowed or can be skipped")
    .option("--note <text>", "why, for the version history")
    .action(async (name: string, options: { acceptFindings?: boolean; note?: string }) => {
      const file = { name, text: await readTextFile(name) };
      const { version, digest, ruleCount } = await operate("publishPolicy", { file, ...options });
      console.log(`Published version ${version}: ${ruleCount} rules, ${digest}`);
    });
}
