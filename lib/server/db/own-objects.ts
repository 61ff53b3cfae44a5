// Another program may keep tables in the same schema, so backups and restores go by what our migrations create.
import { readMigrations, type Run } from "./migrate";

/** In the order in which they can be dropped. */
export const OBJECT_KINDS = ["TABLE", "FUNCTION", "TYPE"] as const;

export interface DatabaseObject {
  kind: (typeof OBJECT_KINDS)[number];
  name: string;
  /** How a statement refers to it. */
  target: string;
}

const SCHEMA_OID = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())";
const OBJECTS = `
  SELECT 'TABLE' AS kind, relname AS name, oid::regclass::text AS target FROM pg_class WHERE relnamespace = ${SCHEMA_OID} AND relkind = 'r'
  UNION ALL SELECT 'FUNCTION', proname, oid::regprocedure::text FROM pg_proc WHERE pronamespace = ${SCHEMA_OID}
  UNION ALL SELECT 'TYPE', typname, oid::regtype::text FROM pg_type WHERE typnamespace = ${SCHEMA_OID} AND typtype = 'e'`;
/** A test compares what this finds with a migrated database, so it fails if a migration creates objects in another way. */
const CREATE_STATEMENT = /^CREATE (?:OR REPLACE )?(TABLE|FUNCTION|TYPE) (?:IF NOT EXISTS )?"?(\w+)/gm;

export async function hasTable(run: Run, name: string): Promise<boolean> {
  return (await run("SELECT to_regclass($1) AS found", [name])).rows[0].found !== null;
}

/** What the applied migrations created. The migration history itself is not among it. */
export async function listOwnObjects(run: Run): Promise<DatabaseObject[]> {
  if (!(await hasTable(run, "_prisma_migrations"))) return [];
  const history = await run("SELECT migration_name FROM _prisma_migrations");
  const applied = new Set(history.rows.map((row) => row.migration_name as string));
  const created = new Set(
    (await readMigrations())
      .filter(({ name }) => applied.has(name))
      .flatMap(({ sql }) => Array.from(sql.matchAll(CREATE_STATEMENT), ([, kind, name]) => `${kind} ${name}`)),
  );
  return ((await run(OBJECTS)).rows as DatabaseObject[]).filter(({ kind, name }) => created.has(`${kind} ${name}`));
}

export async function listOwnTables(run: Run): Promise<DatabaseObject[]> {
  return (await listOwnObjects(run)).filter(({ kind }) => kind === "TABLE");
}
