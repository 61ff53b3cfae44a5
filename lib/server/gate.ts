import { Problem } from "@/lib/contracts/problem";
import type { Settings } from "./config";
import { followDatabaseClock } from "./db/clock";
import type { Database, Db } from "./db/database";
import { migrate } from "./db/migrate";
import { Events, type GateEvent } from "./events";
import type { Keys } from "./keys";
import { openOrCreateLog } from "./log/genesis";
import { Log } from "./log/log";
import { PolicyThread } from "./policy-thread/thread";
import { Runner } from "./services/runs/runner";

/** What every service works with. There is one per process. */
export interface Gate {
  readonly settings: Settings;
  /** The address that links and grants carry. */
  readonly publicUrl: string;
  /** They follow rotations. To sign something that goes with a checkpoint, use the keys of its view. */
  readonly keys: Keys;
  /** For backups and locks, which need a session of their own. */
  readonly database: Database;
  /** For rows outside the log's promises. Whatever must be logged is changed through `log`. */
  readonly db: Db;
  readonly log: Log;
  readonly events: Events;
  readonly policyThread: PolicyThread;
  readonly runs: Runner;
  close(): Promise<void>;
}

export async function openDatabase({ databaseUrl, dataDir }: Settings): Promise<Database> {
  if (databaseUrl) return (await import("./db/postgres")).openPostgres(databaseUrl);
  return (await import("./db/embedded/open")).openEmbedded(dataDir);
}

/**
 * Migrates and checks the database. For the embedded one, the caller holds the data directory's lock.
 * `checkTarget` may throw to refuse the database before anything is written to it.
 */
export async function openGate(
  settings: Settings,
  publicUrl: string,
  checkTarget?: (database: Database) => Promise<void>,
): Promise<Gate> {
  const database = await openDatabase(settings).catch((error: unknown) => Promise.reject(unopenable(error)));
  try {
    await checkTarget?.(database);
    await migrate(database.pool);
    return await gateOn(database, settings, publicUrl);
  } catch (error) {
    await database.close();
    throw unopenable(error);
  }
}

/** For a database that is already migrated. */
export async function gateOn(database: Database, settings: Settings, publicUrl: string): Promise<Gate> {
  const keys = await openOrCreateLog(database, settings.keysFile);
  await followDatabaseClock(database.prisma);
  const events = new Events();
  const log = new Log(database, keys, events);
  database.listen(
    (message) => events.publish(JSON.parse(message) as GateEvent),
    () => events.publish({ topic: "resync" }),
  );
  const policyThread = new PolicyThread();
  const runs = new Runner(events);
  async function close(): Promise<void> {
    await runs.stop();
    await policyThread.close();
    await log.idle();
    await database.close();
  }
  return { settings, publicUrl, keys, database, db: database.prisma, log, events, policyThread, runs, close };
}

export function unopenable(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof Problem) return error;
  return new Problem("unavailable", `Cannot open the database: ${error.message || (error as { code?: string }).code}`);
}
