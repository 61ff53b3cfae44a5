import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { sha256Hex } from "#sha256";
import type pg from "pg";
import { Problem } from "@/lib/contracts/problem";
import { packagePath } from "../package-root";
import { patiently } from "./session";

/** Held while an instance prepares the database, so that several can start at once. */
export const SETUP_LOCK = 0x636f756e;
/** A table that exists only between the loading of a backup and the end of its restore. */
export const UNFINISHED_RESTORE = "unfinished_restore";

export type Run = ReturnType<typeof patiently>;

// Prisma's own bookkeeping table, so that its tools agree with ours.
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

/** In the order of application. */
export async function readMigrations(): Promise<{ name: string; sql: string }[]> {
  const folder = packagePath("prisma/migrations");
  const names = (await readdir(folder)).filter((name) => /^\d+_/.test(name)).sort();
  return Promise.all(
    names.map(async (name) => ({ name, sql: await readFile(`${folder}/${name}/migration.sql`, "utf8") })),
  );
}

/** Applies what is missing from prisma/migrations, all or nothing. `interlude` runs as part of that, after the one named. */
export async function migrate(
  pool: pg.Pool,
  interlude?: { after: string; run(run: Run): Promise<void> },
): Promise<void> {
  const shipped = await readMigrations();
  const client = await pool.connect();
  const run = patiently(client);
  try {
    await run(`BEGIN; SELECT pg_advisory_xact_lock(${SETUP_LOCK})`);
    // `IF NOT EXISTS` would need the CREATE privilege on the database even if the schema exists.
    const [schema] = (await run("SELECT current_schema() AS found, current_setting('search_path') AS quoted")).rows;
    if (schema.found === null) await run(`CREATE SCHEMA ${schema.quoted}`);
    await run(CREATE_HISTORY);
    if ((await run("SHOW server_encoding")).rows[0].server_encoding !== "UTF8") {
      throw new Problem("invalid_setup", "The database must use the UTF8 encoding. Create it with ENCODING 'UTF8'.");
    }
    if ((await run("SELECT to_regclass($1) AS mark", [UNFINISHED_RESTORE])).rows[0].mark) {
      throw new Problem(
        "invalid_setup",
        "A restore into this database has not finished. If it was stopped, run it again.",
      );
    }
    const history = await run("SELECT migration_name FROM _prisma_migrations");
    const applied = history.rows.map((row) => row.migration_name as string);
    const unknown = applied.find((name) => !shipped.some((migration) => migration.name === name));
    if (unknown) {
      throw new Problem(
        "invalid_setup",
        `The database has the migration ${unknown}, which this version does not know. If it is another program's, add ?schema=countersign to DATABASE_URL.`,
      );
    }
    for (const { name, sql } of shipped.filter((migration) => !applied.includes(migration.name))) {
      await run(sql);
      await run(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, clock_timestamp(), 1)`,
        [randomUUID(), sha256Hex(sql), name],
      );
      if (name === interlude?.after) await interlude.run(run);
    }
    await run("COMMIT");
    client.release();
  } catch (error) {
    await run("ROLLBACK").finally(() => client.release(true));
    throw error;
  }
}
