// The newest checkpoint is saved in files, so that a database that was put back to an earlier state is noticed.
import { isTampering, Problem } from "@/lib/contracts/problem";
import { parseCheckpoint } from "@/lib/evidence/checkpoint";
import { coalesce } from "../../coalesce";
import type { Gate } from "../../gate";
import { departureFrom } from "../../log/extends";
import type { LogView } from "../../log/view";
import { logger } from "../../logger";
import { isFinding } from "../check/faults";
import { type CheckpointFile, type LocateOptions, locateCheckpointFiles } from "./checkpoint-files";

export { checkpointPath } from "./checkpoint-files";

/** A saved checkpoint that the log does not extend. */
export interface Mismatch {
  path: string;
  checkpoint: string;
  message: string;
}

export interface Comparison {
  files: CheckpointFile[];
  view: LogView;
  mismatches: Mismatch[];
}

const saveByGate = new WeakMap<Gate, () => Promise<void>>();
const warnedGates = new WeakSet<Gate>();

/** The distinct checkpoints that the log must extend. */
export async function readSavedCheckpoints(gate: Gate): Promise<string[]> {
  const files = await locateCheckpointFiles(gate);
  return [...new Set(files.flatMap(({ saved }) => saved?.checkpoint ?? []))];
}

async function describeMismatch(view: LogView, checkpoint: string): Promise<string | undefined> {
  if (checkpoint === view.head.checkpoint) return undefined;
  try {
    return await departureFrom(view, parseCheckpoint(checkpoint));
  } catch (error) {
    if (!isFinding(error)) throw error;
    return `One of them is damaged. ${error.message}`;
  }
}

export async function compareWithSaved(gate: Gate, options?: LocateOptions): Promise<Comparison> {
  // In this order: another instance may write a newer checkpoint at any time.
  const files = await locateCheckpointFiles(gate, options);
  const view = await gate.log.view();
  const mismatches: Mismatch[] = [];
  for (const { saved } of files) {
    const message = saved && (await describeMismatch(view, saved.checkpoint));
    if (message) mismatches.push({ ...saved, message });
  }
  return { files, view, mismatches };
}

/** Throws `log_compromised`, saying how to go on, if the log does not extend a saved checkpoint. */
export async function requireNoRollback(gate: Gate): Promise<Comparison> {
  const comparison = await compareWithSaved(gate);
  const [mismatch] = comparison.mismatches;
  if (!mismatch) return comparison;
  throw new Problem(
    "log_compromised",
    `The database does not match the checkpoint in ${mismatch.path}. ${mismatch.message} ` +
      "If this is the wrong database, set the right one. If you put back an older one on purpose, " +
      "run `countersign checkpoint accept-rollback`.",
  );
}

function warnOfUnwritableStateDirectory(gate: Gate, err?: unknown): void {
  if (warnedGates.has(gate)) return;
  warnedGates.add(gate);
  logger.warn(
    { err },
    "The second checkpoint cannot be written, so a rollback of the whole data directory would go unnoticed. " +
      "Set COUNTERSIGN_STATE_DIR to a writable directory outside it",
  );
}

/** Tries every file, even if one fails. */
export async function writeCheckpointFiles(gate: Gate, files: CheckpointFile[], checkpoint: string): Promise<void> {
  if (gate.settings.stateDir === undefined) warnOfUnwritableStateDirectory(gate);
  const results = await Promise.allSettled(files.map((file) => file.write(checkpoint)));
  for (const [index, result] of results.entries()) {
    if (result.status === "fulfilled") continue;
    const { path, isOptional } = files[index]!;
    if (isOptional) warnOfUnwritableStateDirectory(gate, result.reason);
    else throw new Problem("invalid_setup", `The checkpoint file ${path} cannot be written (${result.reason.code}).`);
  }
}

/** Brings the files up to date. A checkpoint that the log does not extend is evidence, and is never replaced. */
export function keepCheckpoint(gate: Gate): Promise<void> {
  // One save at a time, so that an older checkpoint never replaces a newer one.
  const save = saveByGate.getOrInsertComputed(gate, () =>
    coalesce(async () => {
      const { files, view } = await requireNoRollback(gate);
      await writeCheckpointFiles(gate, files, view.head.checkpoint);
    }),
  );
  return save();
}

/** Throws only if the log does not extend a saved checkpoint. The server's scheduled save reports any other failure. */
export async function tryKeepCheckpoint(gate: Gate): Promise<void> {
  await keepCheckpoint(gate).catch((error: unknown) => {
    if (isTampering(error)) throw error;
  });
}
