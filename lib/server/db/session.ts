import type pg from "pg";
import type { Database, Db } from "./database";

/** Advisory locks that last as long as a session, and so die with the process that holds them. */
export const SESSION_LOCKS = { backup: 0x636f7501, check: 0x636f7502, restore: 0x636f7503 } as const;
/** The upper half of a lock's key. Locks belong to the database, and each of its schemas may hold an installation. */
const SCHEMA_KEY = `(CASE current_setting('search_path') WHEN 'public' THEN 0
  ELSE hashtext(current_setting('search_path')) & 2147483647 END)::bigint`;
const DAY_MS = 86_400_000;

/** For statements that take as long as the data is large. */
export function patiently(client: pg.ClientBase): (text: string, values?: unknown[]) => Promise<pg.QueryResult> {
  return (text, values) => client.query({ text, values, query_timeout: DAY_MS } as pg.QueryConfig);
}

/** One database session for long work. The embedded database has only one, which is borrowed for each step. */
export interface Session {
  use<Result>(work: (client: pg.ClientBase) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** A session that holds a lock, or undefined if another process does. A `shared` lock admits other sharers. */
export async function lockedSession(
  { pool }: Database,
  lock: keyof typeof SESSION_LOCKS,
  { shared = false } = {},
): Promise<Session | undefined> {
  const own = pool.options.max === 1 ? undefined : await pool.connect();
  const use: Session["use"] = async (work) => {
    if (own) return work(own);
    const client = await pool.connect();
    return work(client).finally(() => client.release());
  };
  const call = async (name: string): Promise<boolean> => {
    const text = `SELECT ${name}${shared ? "_shared" : ""}((${SCHEMA_KEY} << 32) + ${SESSION_LOCKS[lock]}) AS done`;
    return (await use((client) => client.query<{ done: boolean }>(text))).rows[0]!.done;
  };
  let isHeld = false;
  const close = async (): Promise<void> => {
    // A lost connection has let go of the lock already.
    if (isHeld) await call("pg_advisory_unlock").catch(() => undefined);
    own?.release(true);
  };
  try {
    isHeld = await call("pg_try_advisory_lock");
    return isHeld ? { use, close } : undefined;
  } finally {
    if (!isHeld) await close();
  }
}

/** True for a lock of the asking session too, which trying to take it would not show. */
export async function isLocked(db: Db, lock: keyof typeof SESSION_LOCKS): Promise<boolean> {
  const held = await db.$queryRawUnsafe<unknown[]>(`
    SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()
      AND classid::bigint = ${SCHEMA_KEY} AND objid::bigint = ${SESSION_LOCKS[lock]}`);
  return held.length > 0;
}
