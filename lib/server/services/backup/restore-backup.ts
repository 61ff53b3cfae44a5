import { rm } from "node:fs/promises";
import type { CheckProgress, CheckResult } from "@/lib/contracts/check";
import { Problem } from "@/lib/contracts/problem";
import type { Settings } from "../../config";
import type { Database } from "../../db/database";
import { claimFolder } from "../../db/embedded/folder-lock";
import { finishLoad, isVacant, load, vacate } from "../../db/load";
import { readMigrations, type Run } from "../../db/migrate";
import { lockedSession, patiently } from "../../db/session";
import { type Gate, gateOn, openDatabase, unopenable } from "../../gate";
import { type KeyFile, mergeKeyFiles, readKeyFile, writeKeyFile } from "../../key-file";
import { actorName, OPERATOR } from "../actor";
import { recordCheck } from "../check/check-log";
import { inspectLog } from "../check/inspect";
import { type AcceptedRollback, createRollbackEntry, replaceCheckpoints } from "../checkpoints/accept-rollback";
import { type Comparison, compareWithSaved } from "../checkpoints/kept-checkpoint";
import type { BackupFile } from "./encryption";
import { type BackupHeader, backupPages, verifyBackup } from "./format";
import { type FreshStart, startAfresh } from "./start-afresh";

export interface RestoreInput extends BackupFile {
  /** Restores a log that fails the whole-log check, and raises an alarm instead. */
  acceptFaults?: boolean | undefined;
  onProgress?: (progress: CheckProgress) => void;
}

export interface Restored extends AcceptedRollback {
  takenAt: string;
  check: CheckResult;
  /** Tables in the backup that no migration makes. */
  passedOver: string[];
}

/** Restores into an empty installation of either kind: all of it, verified, or nothing. */
export async function restoreBackup(settings: Settings, input: RestoreInput): Promise<Restored> {
  const header = await verifyBackup(input);
  const known = (await readMigrations()).map(({ name }) => name);
  const unknown = header.migrations.find((name) => !known.includes(name));
  if (unknown) throw new Problem("invalid_setup", `The backup is from a newer version, with the migration ${unknown}.`);

  const undo: (() => Promise<void>)[] = [];
  try {
    const lock = settings.databaseUrl ? undefined : await claimFolder(settings.dataDir);
    if (lock) undo.push(lock.release);
    if (lock && !lock.held) throw new Problem("conflict", `A server is using ${settings.dataDir}. Stop it first.`);
    const database = await openDatabase(settings);
    undo.push(database.close);
    const session = await lockedSession(database, "restore");
    if (!session) throw new Problem("conflict", "Another restore into this database is under way.");
    undo.push(session.close);
    const run: Run = (...query) => session.use((client) => patiently(client)(...query));
    return await restoreInto(database, run, settings, header, input);
  } catch (error) {
    throw unopenable(error);
  } finally {
    for (const step of undo.reverse()) await step();
  }
}

async function restoreInto(
  database: Database,
  run: Run,
  settings: Settings,
  header: BackupHeader,
  input: RestoreInput,
): Promise<Restored> {
  if (!(await isVacant(run))) {
    throw new Problem(
      "conflict",
      "This database is in use, and a restore never overwrites. Set COUNTERSIGN_DATA_DIR to a new folder, or DATABASE_URL to an empty database.",
    );
  }
  const { keysFile } = settings;
  const present = await readKeyFile(keysFile);
  const keys = keysToKeep(keysFile, header.keys, present);
  await vacate(run);
  try {
    const passedOver = await load(database.pool, header.migrations, backupPages(input));
    if (keys) await writeKeyFile(keysFile, keys, { replace: present !== undefined });
    const gate = await gateOn(database, settings, "");
    const { comparison, ...outcome } = await verifyAndReopen(gate, header, input);
    // Before `finishLoad`, so that a server never starts beside the checkpoints of the lost log.
    const evidencePaths = await replaceCheckpoints(gate, comparison);
    await finishLoad(run);
    return { ...outcome, takenAt: header.takenAt, passedOver, evidencePaths };
  } catch (error) {
    await vacate(run);
    if (!present) await rm(keysFile, { force: true });
    throw error;
  }
}

/** What to write to the key file, or undefined if it holds all of the backup's keys already. */
function keysToKeep(path: string, backedUp: KeyFile, present: KeyFile | undefined): KeyFile | undefined {
  if (!present) return backedUp;
  const merged = mergeKeyFiles(backedUp, present);
  if (!merged) throw new Problem("conflict", `The key file ${path} belongs to another log. Move it away first.`);
  return JSON.stringify(merged) === JSON.stringify(present) ? undefined : merged;
}

async function verifyAndReopen(
  gate: Gate,
  { takenAt, checkpoint }: BackupHeader,
  { acceptFaults, onProgress }: RestoreInput,
): Promise<FreshStart & { check: CheckResult; comparison: Comparison }> {
  const inspection = inspectLog(gate, [checkpoint]);
  let step = await inspection.next();
  for (; !step.done; step = await inspection.next()) onProgress?.(step.value);
  const { ok, faults, faultCount } = step.value;
  if (!ok && !acceptFaults) {
    throw new Problem(
      "integrity_failure",
      "Nothing was restored: the log in this backup fails the whole-log check. To restore it as it is, pass --accept-faults.",
      faults.map(({ message }) => message),
    );
  }
  const comparison = await compareWithSaved(gate, { isNewDatabase: true });
  const { mismatches } = comparison;
  const actor = actorName(OPERATOR);
  const entry = { type: "backup_restored", actor, taken_at: takenAt, fault_count: faultCount } as const;
  const fresh = await startAfresh(gate, entry, ...(mismatches.length > 0 ? [createRollbackEntry(mismatches)] : []));
  await recordCheck(gate, actor, step.value);
  return { ...fresh, check: step.value, comparison };
}
