// The first connection to PostgreSQL, which settles the transport and the schema for all later ones.
import pg from "pg";
import { Problem } from "@/lib/contracts/problem";
import { logger } from "../logger";
import { DEFAULT_SCHEMA, type PostgresTarget } from "./postgres-url";

/** The last migration of the versions that ignored `?schema=`. */
const LAST_MIGRATION_WITHOUT_SCHEMA = "0005_claimed_email";
const BOUND_MECHANISM = "SCRAM-SHA-256-PLUS";

export interface ClientConfig extends pg.ClientConfig {
  enableChannelBinding?: boolean;
  requireChannelBinding?: boolean;
}

export class PostgresClient extends pg.Client {
  constructor(config: ClientConfig = {}) {
    super(config);
    if (config.requireChannelBinding) this.#requireChannelBinding();
  }

  /**
   * After a timeout, `pg` leaves the connection open and Prisma hands it back to the pool. It may then be dead, or
   * inside a transaction where a later write would be answered and never committed. So it is closed.
   */
  override query(...call: unknown[]): never {
    const result: unknown = Reflect.apply(super.query, this, call);
    if (result instanceof Promise)
      result.catch((error: unknown) => (error instanceof pg.DatabaseError ? undefined : this.end()));
    return result as never;
  }

  /** `pg` binds only if the server offers to. These listeners run before its own, so no password is sent otherwise. */
  #requireChannelBinding(): void {
    const { connection } = this;
    let isBound = false;
    const refuse = (): void => {
      const error = new Error(`channel_binding is require, but the server did not use ${BOUND_MECHANISM}.`);
      connection.stream.destroy();
      connection.emit("error", error);
    };
    connection
      .on("authenticationCleartextPassword", refuse)
      .on("authenticationMD5Password", refuse)
      .on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
        if (!this.ssl || !mechanisms.includes(BOUND_MECHANISM)) refuse();
      })
      .on("authenticationSASLFinal", () => (isBound = true))
      .on("authenticationOk", () => isBound || refuse());
  }
}

interface Negotiated {
  config: ClientConfig;
  schema: string;
  /** The server, database and schema as a URL without credentials. */
  location: string;
}

async function connectFirst(configs: ClientConfig[]): Promise<{ client: pg.Client; config: ClientConfig }> {
  const messages = new Set<string>();
  for (const config of configs) {
    const client: pg.Client = new PostgresClient(config);
    client.on("error", () => undefined);
    try {
      await client.connect();
      return { client, config };
    } catch (error) {
      void client.end();
      const { message, code, syscall } = error as NodeJS.ErrnoException;
      messages.add(message || String(code));
      // Another transport cannot help if the server was not reached.
      if (syscall === "connect" || message === "timeout expired") break;
    }
  }
  throw new Problem("unavailable", `Cannot open the database: ${[...messages].join("; ")}`);
}

/**
 * Earlier versions ignored `?schema=` and used `public`. An installation that one of them created stays in use unless
 * `schema` has a log, as it would otherwise appear to be empty.
 */
async function resolveSchema(client: pg.Client, schema: string): Promise<string> {
  if (schema === DEFAULT_SCHEMA) return schema;
  const { rows } = await client.query<{ name: string }>(
    `SELECT nspname AS name FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
     WHERE relname = 'log_head' AND nspname IN ($1, 'public') AND has_table_privilege(pg_class.oid, 'SELECT')`,
    [schema],
  );
  if (rows.length !== 1 || rows[0]!.name === schema) return schema;
  // A new database gets all migrations of its version in one transaction, so they share `started_at`.
  const history = await client.query<{ name: string }>(
    `SELECT max(migration_name) AS name FROM public._prisma_migrations GROUP BY started_at ORDER BY started_at LIMIT 1`,
  );
  if (history.rows[0]!.name > LAST_MIGRATION_WITHOUT_SCHEMA) return schema;
  logger.warn(
    { schema },
    "The installation stays in the schema public, where an earlier version created it. Remove `schema` from DATABASE_URL",
  );
  return DEFAULT_SCHEMA;
}

export async function negotiateConnection(target: PostgresTarget, options: pg.ClientConfig): Promise<Negotiated> {
  const { connectionString, channelBinding } = target;
  const { host, port, database = "" } = new pg.Client({ connectionString, ssl: {} });
  // libpq ignores `sslmode` on a Unix socket.
  const transports = host.startsWith("/") ? [false] : target.transports;
  const { client, config } = await connectFirst(
    transports.map((ssl) => ({
      ...options,
      connectionString,
      ssl,
      enableChannelBinding: ssl !== false && channelBinding !== "disable",
      requireChannelBinding: channelBinding === "require",
    })),
  );
  const schema = await resolveSchema(client, target.schema).finally(() => client.end());
  const hostName = ["127.0.0.1", "::1"].includes(host) ? "localhost" : host.toLowerCase();
  return { config, schema, location: `postgresql://${hostName}:${port}/${database}?schema=${schema}` };
}
