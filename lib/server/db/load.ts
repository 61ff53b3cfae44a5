// Fills an empty database from a snapshot's pages, whatever tables they belong to.
import pg from "pg";
import { Problem } from "@/lib/contracts/problem";
import { migrate, type Run, UNFINISHED_RESTORE } from "./migrate";
import { hasTable, listOwnObjects, listOwnTables, OBJECT_KINDS } from "./own-objects";
import type { RowPage } from "./snapshot";

/** What is set aside while rows arrive: foreign keys would fix their order, and an index is built faster in one go. */
const DEFERRED = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS before,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS after
  FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY ($1::regclass[])
  UNION ALL
  SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
  FROM pg_index WHERE NOT indisunique AND indrelid = ANY ($1::regclass[])
  UNION ALL
  SELECT format('ALTER TABLE %s DISABLE TRIGGER USER', name), format('ALTER TABLE %s ENABLE TRIGGER USER', name)
  FROM unnest($1::regclass[]) AS name
  UNION ALL
  SELECT 'SELECT', format('SELECT setval(%L, max(%I)) FROM %s', sequence, attname, attrelid::regclass)
  FROM pg_attribute, pg_get_serial_sequence(attrelid::regclass::text, attname) AS sequence
  WHERE attrelid = ANY ($1::regclass[]) AND attnum > 0 AND NOT attisdropped AND sequence IS NOT NULL`;

/** Whether a restore may take the database: it has none of our tables, or what a first start or a broken restore left. */
export async function isVacant(run: Run): Promise<boolean> {
  if ((await listOwnTables(run)).length === 0 || (await hasTable(run, UNFINISHED_RESTORE))) return true;
  const used = "SELECT FROM log_head WHERE size > 1 UNION ALL SELECT FROM log_batches WHERE first_index > 0 LIMIT 1";
  return (await run(used)).rowCount === 0;
}

/** Drops what the migrations made, and nothing else. Only for a database that `isVacant`. */
export async function vacate(run: Run): Promise<void> {
  const objects = await listOwnObjects(run);
  if (objects.length === 0) return;
  // Without CASCADE, so that another program's view or foreign key stops this and is not dropped.
  const statements = OBJECT_KINDS.flatMap((kind) => {
    const targets = objects.filter((object) => object.kind === kind).map(({ target }) => target);
    return targets.length > 0 ? [`DROP ${kind} ${targets.join(", ")}`] : [];
  });
  await run([...statements, `DROP TABLE IF EXISTS ${UNFINISHED_RESTORE}, _prisma_migrations`].join(";"));
}

/**
 * In one transaction: builds the schema that the pages were read from, loads them, and migrates to the present.
 * The database is left marked, so that no server starts on it before `finishLoad`. Resolves to the tables passed over.
 */
export async function load(pool: pg.Pool, migrations: string[], pages: AsyncIterable<RowPage>): Promise<string[]> {
  const foreign = new Set<string>();
  async function fill(run: Run): Promise<void> {
    const tables = new Map((await listOwnTables(run)).map(({ name, target }) => [name, target]));
    const deferred = (await run(DEFERRED, [[...tables.values()]])).rows as { before: string; after: string }[];
    for (const { before } of deferred) await run(before);
    // A migration may have put in rows of its own.
    await run(`TRUNCATE ${[...tables.values()].join(", ")}`);
    for await (const { table, rows } of pages) {
      const target = tables.get(table);
      if (!target) foreign.add(table);
      else await run(insertInto(target), [rows]);
    }
    for (const { after } of deferred) await run(after);
    await run(`ANALYZE ${[...tables.values()].join(", ")}; CREATE TABLE ${UNFINISHED_RESTORE} ()`);
  }
  await migrate(pool, { after: migrations.at(-1)!, run: fill }).catch((error: unknown) => {
    if (!(error instanceof pg.DatabaseError)) throw error;
    throw new Problem("unavailable", `The database refused the backup's rows: ${error.message}`);
  });
  return [...foreign];
}

function insertInto(target: string): string {
  return `INSERT INTO ${target} OVERRIDING SYSTEM VALUE SELECT * FROM json_populate_recordset(NULL::${target}, $1::json)`;
}

export async function finishLoad(run: Run): Promise<void> {
  await run(`DROP TABLE ${UNFINISHED_RESTORE}`);
}
