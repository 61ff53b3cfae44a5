import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import type { Restored, RestoreInput } from "@/lib/server/services/backup/restore-backup";
import { EXIT_FAULT, readTextFile, repeated } from "../io";
import { showFreshStart } from "../notices";
import { readPassphrase } from "../passphrase";
import { showChecked, showProgress } from "../progress";
import { deleteOnExit } from "../temporary-path";
import { describeCheckResult } from "./check";

interface RestoreFlags {
  identity?: string[];
  acceptFaults?: boolean;
  rehearse?: boolean;
}

async function writeBackup({ out, recipient = [] }: { out: string; recipient?: string[] }): Promise<void> {
  const { streamAsOperator } = await import("@/lib/server/operator/operate");
  const { createEncoder } = await import("@/lib/server/services/backup/encryption");
  const { saveExport } = await import("./export-save");
  const encode = await createEncoder(recipient, () => readPassphrase("encrypt"));
  await saveExport(out, "file", streamAsOperator("takeBackup", undefined), encode);
  console.log(out);
}

function showPassedOver({ passedOver }: Restored): void {
  if (passedOver.length > 0) console.error(`Left out, as they are not Countersign's: ${passedOver.join(", ")}.`);
}

async function runRestore(input: RestoreInput): Promise<void> {
  const { readSettings } = await import("@/lib/server/config");
  const { restoreBackup } = await import("@/lib/server/services/backup/restore-backup");
  const restored = await restoreBackup(readSettings(process.env), input).finally(showProgress);
  const { size, faultCount } = restored.check;
  const verdict = faultCount === 0 ? "They pass the whole-log check." : `Faults accepted: ${faultCount}.`;
  console.log(`Restored ${size.toLocaleString("en")} entries from the backup of ${restored.takenAt}. ${verdict}`);
  showFreshStart(restored);
  showPassedOver(restored);
}

async function runRehearsal(input: RestoreInput): Promise<void> {
  const { rehearseRestore } = await import("@/lib/server/services/backup/rehearse-restore");
  const directory = await mkdtemp(join(tmpdir(), "countersign-rehearsal-"));
  using cleanup = new DisposableStack();
  cleanup.use(deleteOnExit(directory));
  const restored = await rehearseRestore(directory, { ...input, acceptFaults: true }).finally(showProgress);
  console.log(describeCheckResult(restored.check).join("\n"));
  console.log(`This was a rehearsal with the backup of ${restored.takenAt}. The copy is deleted.`);
  showPassedOver(restored);
  if (!restored.check.ok) process.exitCode = EXIT_FAULT;
}

export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("write the whole database and the keys to one encrypted file, even while the server runs")
    .requiredOption("--out <file>", "a new file, in the age format")
    .option("--recipient <key>", "an age public key to encrypt to, in place of a passphrase; may repeat", repeated)
    .action(writeBackup);

  program
    .command("restore")
    .description("restore a backup into an empty installation, embedded or PostgreSQL, with all agents frozen")
    .argument("<file>", "what `backup` wrote")
    .option("--identity <file>", "an age identity file, for a backup that was made with --recipient", repeated)
    .option("--rehearse", "restore into a temporary directory, check the log and delete the copy")
    .option("--accept-faults", "restore a log that fails the whole-log check, and raise an alarm")
    .action(async (path: string, { identity = [], acceptFaults, rehearse }: RestoreFlags) => {
      const { unlockBackup } = await import("@/lib/server/services/backup/encryption");
      const identityFiles = new Map<string, string>();
      for (const identityPath of identity) identityFiles.set(identityPath, await readTextFile(identityPath));
      const file = await unlockBackup(path, { identityFiles, getPassphrase: () => readPassphrase("decrypt") });
      showProgress("Loading the backup");
      await (rehearse ? runRehearsal : runRestore)({ ...file, acceptFaults, onProgress: showChecked });
    });
}
