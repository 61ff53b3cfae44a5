// Reads each of our tables as of one moment, in short queries. The embedded database has a single connection, so a long
// transaction would stop all decisions: tables that change are copied aside at once, and read from there.
import { randomBytes } from "node:crypto";
import pg from "pg";
import { listOwnTables } from "./own-objects";
import { patiently, type Session } from "./session";

const PAGE_BLOCKS = 32;
const PAGE_BYTES = 512 * 1024;

/** Large tables whose rows never change (while nothing is erased), each with the column that places a row in the log. */
const READ_IN_PLACE = new Map([
  ["log_batches", "first_index"],
  ["log_entries", "index"],
  ["idempotency_keys", "log_index"],
]);

/** With an expression for a row's size that does not fetch long values. */
const TABLES = `
  SELECT relname AS name, string_agg(format('coalesce(%s(%I), 0)',
    CASE WHEN atttypid IN ('text'::regtype, 'bytea'::regtype) THEN 'octet_length' ELSE 'pg_column_size' END, attname), ' + ') AS bytes
  FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped
  WHERE pg_class.oid = ANY ($1::regclass[])
  GROUP BY relname ORDER BY relname`;

interface Source {
  name: string;
  bytes: string;
  relation: string;
  condition: string;
  file: string;
  blocks: number;
}

/** Some rows of a table, as a JSON array on one line. */
export interface RowPage {
  table: string;
  rows: string;
}

interface Snapshot {
  migrations: string[];
  checkpoint: string;
  pages(): AsyncGenerator<RowPage>;
  discard(): Promise<void>;
}

export function takeSnapshot(session: Session): Promise<Snapshot> {
  const prefix = `snapshot_${randomBytes(6).toString("hex")}`;
  return session.use(async (client) => {
    const run = patiently(client);
    try {
      await run("BEGIN ISOLATION LEVEL REPEATABLE READ");
      const { size, checkpoint } = (await run("SELECT size, checkpoint FROM log_head")).rows[0];
      const history = await run("SELECT migration_name AS name FROM _prisma_migrations");
      const sources: Source[] = [];
      const copies: string[] = [];
      const ownTables = (await listOwnTables(run)).map(({ target }) => target);
      for (const table of (await run(TABLES, [ownTables])).rows as Pick<Source, "name" | "bytes">[]) {
        const position = READ_IN_PLACE.get(table.name);
        const relation = position ? table.name : `pg_temp.${prefix}_${copies.length}`;
        if (!position) {
          await run(`CREATE TEMP TABLE ${relation} AS TABLE ${pg.escapeIdentifier(table.name)}`);
          copies.push(relation);
        }
        const condition = position ? `${position} < ${size}` : "true";
        sources.push({ ...table, relation, condition, ...(await storageOf(client, relation)) });
      }
      await run("COMMIT");
      return {
        migrations: history.rows.map(({ name }) => name as string).sort(),
        checkpoint,
        async *pages() {
          for (const source of sources) yield* pagesOf(session, source);
        },
        discard: async () => void (await session.use((client) => client.query(`DROP TABLE ${copies.join(", ")}`))),
      };
    } catch (error) {
      await run("ROLLBACK");
      throw error;
    }
  });
}

async function storageOf(client: pg.ClientBase, relation: string): Promise<Pick<Source, "file" | "blocks">> {
  const text = `SELECT pg_relation_filenode($1::regclass)::text AS file,
    (pg_relation_size($1::regclass) / current_setting('block_size')::int)::int AS blocks`;
  return (await client.query(text, [relation])).rows[0];
}

/** Pages follow the rows' physical order, which needs no knowledge of a table's keys. */
async function* pagesOf(session: Session, source: Source): AsyncGenerator<RowPage> {
  const { name, bytes, relation, condition } = source;
  const text = `
    SELECT last::text, (SELECT '[' || string_agg(row_to_json(kept.*)::text, ',') || ']' FROM ${relation} kept
      WHERE ctid > $1::tid AND ctid <= last AND ${condition}) AS rows
    FROM (SELECT max(place) AS last FROM (
      SELECT ctid AS place, sum(${bytes}) OVER (ORDER BY ctid ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
      FROM ${relation} WHERE ctid > $1::tid AND ctid < $2::tid) sized
    WHERE coalesce(before, 0) < ${PAGE_BYTES}) page`;
  for (let after = "(0,0)", block = 0; block < source.blocks; block = parseInt(after.slice(1), 10)) {
    const bounds = [after, `(${block + PAGE_BLOCKS},0)`];
    const { last, rows } = (await session.use((client) => client.query(text, bounds))).rows[0];
    // Only a column of type json can hold a raw line feed, and there it is mere spacing.
    if (rows) yield { table: name, rows: (rows as string).replaceAll("\n", " ") };
    after = last ?? bounds[1];
  }
  const { file } = await session.use((client) => storageOf(client, relation));
  if (file !== source.file) throw new Error(`The table ${name} was rewritten while it was being read.`);
}
