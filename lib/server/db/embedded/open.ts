import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { logger } from "../../logger";
import { packagePath } from "../../package-root";
import { connectPool, type Database } from "../database";
import { WorkerSocket } from "./socket";
import { keepUp } from "./upkeep";

const UPKEEP_INTERVAL_MS = 10_000;

/** The caller must hold the data folder's lock: two engines on one folder lose commits. */
export function openEmbedded(dataDir: string): Database {
  let worker: Worker | undefined;

  // Started on demand, so that the next connection recovers a database that has stopped.
  const runningWorker = (): Worker =>
    (worker ??= new Worker(packagePath("dist/embedded-worker.mjs"), { workerData: join(dataDir, "db") })
      .on("error", (error) => logger.error({ err: error }, "The embedded database failed"))
      .on("exit", () => (worker = undefined)));

  // PGlite is a single session. A pool of one makes transactions take turns.
  const { prisma, pool, close } = connectPool({
    max: 1,
    user: "postgres",
    database: "postgres",
    ssl: false,
    stream: () => new WorkerSocket(runningWorker()),
  });
  const upkeep = setInterval(
    () => keepUp(pool).catch((error: unknown) => logger.warn({ err: error }, "Database upkeep failed")),
    UPKEEP_INTERVAL_MS,
  ).unref();

  return {
    prisma,
    pool,
    // The folder's lock means that there is no other instance to tell or hear.
    notify: async () => {},
    listen: () => {},
    async close() {
      clearInterval(upkeep);
      await close();
      worker?.postMessage("close");
      if (worker) await once(worker, "exit");
    },
  };
}
