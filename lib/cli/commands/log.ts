import { Argument, type Command } from "commander";
import type { KeyKind } from "@/lib/server/services/keys/rotate-key";
import { KEY_FILE_CHANGED, showFreshStart } from "../notices";
import { operate } from "../operator";

export function addLogCommands(program: Command): void {
  const key = program.command("key").description("the keys that sign the log and encrypt intentions");
  key
    .command("show")
    .description("print the verifier key, which is all that checking evidence needs")
    .option("--all", "print the earlier keys too, oldest first, for evidence from before a rotation")
    .action(async ({ all }: { all?: boolean }) => {
      if (all) console.log((await operate("listVerifierKeys", undefined)).join("\n"));
      else console.log((await operate("showCheckpoint", undefined)).verifierKey);
    });
  key
    .command("rotate")
    .description("put a new key in force and print the verifier key; old evidence and intentions stay readable")
    .addArgument(new Argument("[kind]", "which key").choices(["signing", "encryption", "both"]).default("signing"))
    .action(async (kind: KeyKind | "both") => {
      console.log(await operate("rotateKeys", { kinds: kind === "both" ? ["signing", "encryption"] : [kind] }));
      console.error(KEY_FILE_CHANGED);
    });

  program
    .command("checkpoint")
    .description("print the current signed checkpoint; keep it elsewhere to detect a later rollback")
    .action(async () => void process.stdout.write((await operate("showCheckpoint", undefined)).checkpoint))
    .command("accept-rollback")
    .description("go on with a database that is older than its checkpoint, with all agents frozen")
    .action(async () => {
      const accepted = await operate("acceptRollback", undefined);
      if (!accepted) return console.log("The rollback has been accepted already.");
      console.log("The rollback is logged.");
      showFreshStart(accepted);
    });
}
