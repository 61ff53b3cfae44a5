import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { logger } from "../logger";
import { type Prisma, PrismaClient } from "./generated/client";
import { DEFAULT_SCHEMA } from "./postgres-url";

/** The Prisma client, or a transaction of it. */
export type Db = Prisma.TransactionClient;

/** PostgreSQL or the embedded database. Both speak the same protocol, so everything above is written once. */
export interface Database {
  readonly prisma: PrismaClient;
  /** For the two things that Prisma does badly: migrations and the log's batch write. */
  readonly pool: pg.Pool;
  /** The URL of a PostgreSQL database and schema, without credentials. Undefined for the embedded database. */
  readonly location?: string;
  /** Tells other instances, if and when the transaction commits. */
  notify(transaction: Db, messages: readonly string[]): Promise<void>;
  /** Hears other instances. `onGap` is called whenever messages may have been missed. */
  listen(onMessage: (message: string) => void, onGap: () => void): void;
  close(): Promise<void>;
}

export const TRANSACTION_TIMEOUT_MS = 30_000;

/** These hold whatever the server's defaults are. */
const SESSION_SETTINGS = [
  // Prisma reads times in this form.
  "SET TIME ZONE 'UTC'; SET DateStyle = ISO",
  // A writer that waited for the head's lock must see the head that it waited for.
  "SET default_transaction_isolation = 'read committed'",
  // `remote_apply` is the only value that is stricter than `on`.
  `SELECT set_config('synchronous_commit',
    CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false)`,
  "SET jit = off",
];

export function connectPool(
  config: pg.PoolConfig,
  { schema = DEFAULT_SCHEMA, statements = [] }: { schema?: string; statements?: string[] } = {},
): Pick<Database, "prisma" | "pool" | "close"> {
  const pool = new pg.Pool({
    idleTimeoutMillis: 0,
    // The log sends a batch while the one before it is still being committed.
    pipeline: true,
    ...config,
    onConnect: async (client) => {
      // A connection that breaks while lent out reports it through its query, and must not end the process.
      client.on("error", () => undefined);
      await client.query(
        [...SESSION_SETTINGS, `SET search_path = ${pg.escapeIdentifier(schema)}`, ...statements].join("; "),
      );
    },
  });
  pool.on("error", (error) => logger.warn({ err: error }, "An idle database connection was lost"));
  const prisma = new PrismaClient({
    adapter: new PrismaPg(pool, { schema }),
    errorFormat: "minimal",
    transactionOptions: { maxWait: TRANSACTION_TIMEOUT_MS, timeout: TRANSACTION_TIMEOUT_MS },
  });
  return { prisma, pool, close: () => prisma.$disconnect().then(() => pool.end()) };
}
