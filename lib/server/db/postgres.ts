import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256Hex } from "#sha256";
import type pg from "pg";
import { connectPool, type Database, TRANSACTION_TIMEOUT_MS } from "./database";
import { negotiateConnection, PostgresClient } from "./postgres-connect";
import { DEFAULT_SCHEMA, parsePostgresUrl } from "./postgres-url";

const CHANNEL = "countersign";
const RECONNECT_MS = 500;
const HEARTBEAT_MS = 5000;
/** Well under a query's time-out: once one silent connection is given up, those that went silent with it are gone. */
const IDLE_MS = 10_000;
/**
 * An instance that vanishes while it holds the log's lock must not stop the others for long. `pg`'s option of this name
 * would send it at start-up, which PgBouncer refuses.
 */
const IDLE_TRANSACTION_LIMIT = `SET idle_in_transaction_session_timeout = ${TRANSACTION_TIMEOUT_MS}`;

/** A connection reads `synchronous_commit` once, so a stricter value in the server's configuration takes this long. */
const CONNECTION_LIFETIME_SECONDS = 60;

export async function openPostgres(url: string): Promise<Database> {
  const { config, schema, location } = await negotiateConnection(parsePostgresUrl(url, process.env), {
    application_name: "countersign",
    keepAlive: true,
    connectionTimeoutMillis: 5000,
    query_timeout: TRANSACTION_TIMEOUT_MS,
  });
  const { prisma, pool, close } = connectPool(
    {
      ...config,
      Client: PostgresClient,
      max: 10,
      idleTimeoutMillis: IDLE_MS,
      maxLifetimeSeconds: CONNECTION_LIFETIME_SECONDS,
    },
    { schema, statements: [IDLE_TRANSACTION_LIMIT] },
  );
  // Channels belong to the database, and each of its schemas may hold an installation.
  const channel = schema === DEFAULT_SCHEMA ? CHANNEL : `${CHANNEL}_${sha256Hex(schema).slice(0, 16)}`;
  const closing = new AbortController();
  const ownPrefix = `${randomUUID()} `;

  async function listenUntilLost(onMessage: (message: string) => void, onGap: () => void): Promise<void> {
    const client: pg.Client = new PostgresClient({ ...config, query_timeout: HEARTBEAT_MS });
    const lost = new AbortController();
    client.on("error", () => lost.abort());
    client.on("notification", ({ payload = "" }) => {
      if (!payload.startsWith(ownPrefix)) onMessage(payload.slice(ownPrefix.length));
    });
    const signal = AbortSignal.any([closing.signal, lost.signal]);
    try {
      await client.connect();
      await client.query(`LISTEN ${channel}`);
      onGap();
      // A connection that only listens would never notice that it has gone dead.
      for (;;) await sleep(HEARTBEAT_MS, undefined, { signal }).then(() => client.query("SELECT"));
    } finally {
      void client.end();
    }
  }

  return {
    prisma,
    pool,
    location,
    async notify(transaction, messages) {
      await transaction.$executeRaw`
        SELECT pg_notify(${channel}, ${ownPrefix} || message) FROM unnest(${messages}::text[]) AS message`;
    },
    async listen(onMessage, onGap) {
      while (!closing.signal.aborted) {
        await listenUntilLost(onMessage, onGap).catch(() => sleep(RECONNECT_MS, undefined, { ref: false }));
      }
    },
    close() {
      closing.abort();
      return close();
    },
  };
}
