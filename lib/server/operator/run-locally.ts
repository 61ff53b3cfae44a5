// Runs a command in its own process, which has to guard the installation as a server does.
import type { Settings } from "../config";
import type { Database } from "../db/database";
import { hasTable } from "../db/own-objects";
import { asProblem } from "../failure";
import { openGate } from "../gate";
import { createOtherInstallationProblem, isSameInstallation, type RemoteIdentity } from "../installation-identity";
import { readKeys } from "../keys";
import { keepCheckpoint, readSavedCheckpoints, requireNoRollback } from "../services/checkpoints/kept-checkpoint";
import { type CommandName, runCommand } from "./commands";
import { requireMayCreate } from "./target";

/** The emergency stop, and what an operator needs to look into a rollback and to go on from it. */
const DESPITE_ROLLBACK: CommandName[] = [
  "acceptRollback",
  "checkLog",
  "exportLog",
  "freeze",
  "listVerifierKeys",
  "showCheckpoint",
  "takeBackup",
];

/** A first start that failed may have left the tables without a log. */
async function hasLog({ pool }: Database): Promise<boolean> {
  if (!(await hasTable((text, values) => pool.query(text, values), "log_head"))) return false;
  return (await pool.query("SELECT FROM log_head UNION ALL SELECT FROM log_batches LIMIT 1")).rowCount === 1;
}

/** For the embedded database, the caller holds the data directory's lock. */
export async function* runLocally(
  settings: Settings,
  remote: RemoteIdentity | undefined,
  name: CommandName,
  input: unknown,
): AsyncGenerator<unknown> {
  let createdLocation: string | undefined;
  async function checkTarget(database: Database): Promise<void> {
    const location = database.location ?? settings.dataDir;
    if (remote) {
      const keys = await readKeys(settings.keysFile);
      const isSame = keys && (await isSameInstallation({ keys, db: database.prisma }, remote));
      if (!isSame) throw createOtherInstallationProblem(remote, location);
    }
    if (await hasLog(database)) return;
    await requireMayCreate(settings, name, location);
    createdLocation = location;
  }

  const gate = await openGate(settings, settings.publicUrl ?? "http://localhost:3000", checkTarget);
  try {
    if (createdLocation) console.error(`Created a new installation in ${createdLocation}.`);
    if (!DESPITE_ROLLBACK.includes(name)) await requireNoRollback(gate);
    yield* runCommand(gate, name, input);
    // A command on another machine than the server's starts no checkpoint files of its own.
    if (!createdLocation && (await readSavedCheckpoints(gate)).length === 0) return;
    // The command's work is committed either way.
    await keepCheckpoint(gate).catch(() => undefined);
  } catch (error) {
    throw asProblem(error);
  } finally {
    await gate.close();
  }
}
