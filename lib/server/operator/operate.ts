import { existsSync } from "node:fs";
import { join } from "node:path";
import { readSettings, type Settings } from "../config";
import { claimFolder } from "../db/embedded/folder-lock";
import { createOtherInstallationProblem, fetchRemoteIdentity, type RemoteIdentity } from "../installation-identity";
import { askServer } from "./channel";
import type { CommandInput, CommandName, CommandResult } from "./commands";
import { requireServedAt } from "./served-url";
import { requireMayCreate } from "./target";

async function* runOnInstallation(
  settings: Settings,
  remote: RemoteIdentity | undefined,
  name: CommandName,
  input: unknown,
): AsyncGenerator<unknown> {
  const { databaseUrl, dataDir } = settings;
  // Before the lock, which would create the directory.
  if (!databaseUrl && !existsSync(join(dataDir, "db"))) {
    if (remote) throw createOtherInstallationProblem(remote, dataDir);
    await requireMayCreate(settings, name, dataDir);
  }
  const lock = databaseUrl ? undefined : await claimFolder(dataDir);
  try {
    if (lock && !lock.held) return yield* askServer(lock.serverSocket, { name, input, remote });
    // No server is using this embedded database, so the one that answered has another.
    if (lock && remote) throw createOtherInstallationProblem(remote, dataDir);
    yield* (await import("./run-locally")).runLocally(settings, remote, name, input);
  } finally {
    await lock?.release();
  }
}

/** Runs a service as the machine's operator, whether or not a server is running, and yields its results. */
export async function* streamAsOperator<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
): AsyncGenerator<CommandResult<Name>> {
  const settings = readSettings(process.env);
  const { publicUrl, databaseUrl, dataDir } = settings;
  const remote = publicUrl ? await fetchRemoteIdentity(publicUrl) : undefined;
  if (publicUrl && !remote) {
    // Without a database, `requireMayCreate` gives the refusal.
    if (existsSync(join(dataDir, "db"))) await requireServedAt(settings, publicUrl);
    const source = databaseUrl ? "the database at DATABASE_URL" : dataDir;
    console.error(`No Countersign server answers at COUNTERSIGN_URL (${publicUrl}). This command uses ${source}.`);
  }
  yield* runOnInstallation(settings, remote, name, input) as AsyncGenerator<CommandResult<Name>>;
}

export async function runAsOperator<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
): Promise<CommandResult<Name>> {
  let last: CommandResult<Name> | undefined;
  for await (const result of streamAsOperator(name, input)) last = result;
  return last as CommandResult<Name>;
}
