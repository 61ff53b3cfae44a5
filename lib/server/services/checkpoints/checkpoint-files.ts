// Where a database keeps its checkpoints. A database and its restored copy have the same log and may have the same
// settings, so `PATH.owner` names the one database that may write PATH. Any other writes `PATH.HASH`.
import { existsSync } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { sha256Hex } from "#sha256";
import { Problem } from "@/lib/contracts/problem";
import { createPrivateFile, replacePrivateFile } from "../../durable-file";
import type { Gate } from "../../gate";

const HASH_LENGTH = 12;
const HASH_SUFFIX = new RegExp(`^(\\.[0-9a-f]{${HASH_LENGTH}})?$`);

export interface CheckpointFile {
  /** The file that this database writes. */
  path: string;
  /** The checkpoint that the log must extend, and its file. Until `path` exists, that may be another database's. */
  saved: { path: string; checkpoint: string } | undefined;
  /** True for the file in the state directory. A server runs without it, as its home may be missing or read-only. */
  isOptional: boolean;
  write(checkpoint: string): Promise<void>;
}

export interface LocateOptions {
  /** Whether a checkpoint file with no owner, which version 0.1.0 wrote, is taken to be another database's. */
  isNewDatabase?: boolean;
}

function getLogId({ keys }: Pick<Gate, "keys">): string {
  return keys.signer.key.name.replace(/^.*\//, "");
}

/** The configured file. The default is named after the log, as several may share a data directory. */
export function checkpointPath(gate: Pick<Gate, "settings" | "keys">): string {
  return gate.settings.checkpointFile ?? join(gate.settings.dataDir, `checkpoint-${getLogId(gate)}.txt`);
}

function hashText(text: string): string {
  return sha256Hex(text).slice(0, HASH_LENGTH);
}

/** Resolves the symbolic links in a path whose last parts may not exist. */
function resolveLinks(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await resolveLinks(dirname(path)), basename(path)));
}

async function readOptionalFile(path: string, isOptional: boolean): Promise<string | undefined> {
  return readFile(path, "utf8").catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "ENOENT" || (isOptional && !existsSync(path))) return undefined;
    throw new Problem("invalid_setup", `The checkpoint file ${path} cannot be read (${code}).`);
  });
}

/** Of PATH and each `PATH.HASH`, the one written last: that of the database most recently in use. */
async function findNewestFile(path: string): Promise<string> {
  const [directory, prefix] = [dirname(path), basename(path)];
  let newest = { path, mtimeMs: -Infinity };
  for (const name of await readdir(directory)) {
    if (!name.startsWith(prefix) || !HASH_SUFFIX.test(name.slice(prefix.length))) continue;
    const { mtimeMs } = await stat(join(directory, name));
    if (mtimeMs > newest.mtimeMs) newest = { path: join(directory, name), mtimeMs };
  }
  return newest.path;
}

/** False if the file exists already. */
function createOwnerFile(path: string, database: string): Promise<boolean> {
  return createPrivateFile(path, `${database}\n`).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" && existsSync(path) ? false : Promise.reject(error)),
  );
}

async function locateFile(
  gate: Gate,
  configuredPath: string,
  { isOptional, isNewDatabase }: LocateOptions & { isOptional: boolean },
): Promise<CheckpointFile> {
  const [sharedPath, dataDir] = await Promise.all([resolveLinks(configuredPath), resolveLinks(gate.settings.dataDir)]);
  // A file inside the data directory moves with the embedded database, and keeps its owner.
  const database = gate.database.location ?? `embedded:${sharedPath.startsWith(dataDir + sep) ? "." : dataDir}`;
  const ownerPath = `${sharedPath}.owner`;
  const separatePath = `${sharedPath}.${hashText(database)}`;
  const owner = (await readOptionalFile(ownerPath, isOptional))?.trim();
  const hasOtherOwner = owner === undefined ? isNewDatabase && existsSync(sharedPath) : owner !== database;
  const path = hasOtherOwner || existsSync(separatePath) ? separatePath : sharedPath;

  // A database at a new address must continue the log: otherwise a wrong DATABASE_URL would go unnoticed.
  const savedPath = path === separatePath && !existsSync(path) ? await findNewestFile(sharedPath) : path;
  const checkpoint = await readOptionalFile(savedPath, isOptional);
  return {
    path,
    saved: checkpoint === undefined ? undefined : { path: savedPath, checkpoint },
    isOptional,
    async write(next) {
      // If another process has just named an owner, the next save finds out which database that is.
      if (path === sharedPath && owner === undefined && !(await createOwnerFile(ownerPath, database))) return;
      if (next !== checkpoint || savedPath !== path) await replacePrivateFile(path, next);
    },
  };
}

/** The configured file and, outside the data directory, a second one that a copy of that directory cannot roll back. */
export async function locateCheckpointFiles(gate: Gate, options: LocateOptions = {}): Promise<CheckpointFile[]> {
  const { stateDir, dataDir } = gate.settings;
  const files = [await locateFile(gate, checkpointPath(gate), { ...options, isOptional: false })];
  if (stateDir === undefined) return files;
  const name = `checkpoint-${getLogId(gate)}-${hashText(await resolveLinks(dataDir))}.txt`;
  return [...files, await locateFile(gate, join(stateDir, name), { ...options, isOptional: true })];
}
