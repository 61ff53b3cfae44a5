import { randomBytes } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import pg from "pg";

export const ROOT = resolve(import.meta.dirname, "../..");

/** A PostgreSQL server on which tests may create databases. Without it they use the embedded one. */
export const POSTGRES_URL = process.env.COUNTERSIGN_TEST_DATABASE_URL;

export async function onPostgres(connectionString, sql, values = []) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** Making an empty cluster takes seconds and copying one does not. */
async function emptyCluster() {
  const template = join(ROOT, "node_modules/.cache/countersign-empty-cluster");
  if (!existsSync(template)) {
    mkdirSync(join(template, ".."), { recursive: true });
    const scratch = mkdtempSync(`${template}-`);
    const { PGlite } = await import("@electric-sql/pglite");
    await (await PGlite.create(scratch)).close();
    try {
      renameSync(scratch, template);
    } catch {
      rmSync(scratch, { recursive: true });
    }
  }
  return template;
}

/** An empty data folder and database. `env` holds the settings that point at them. */
export async function createStorage({ postgresUrl = POSTGRES_URL } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "countersign-test-"));
  const dataDir = join(folder, "data");
  const env = {
    COUNTERSIGN_DATA_DIR: dataDir,
    COUNTERSIGN_STATE_DIR: join(folder, "state"),
    COUNTERSIGN_KEYS_FILE: "",
    COUNTERSIGN_URL: "",
    DATABASE_URL: "",
  };
  const name = `test_${randomBytes(8).toString("hex")}`;
  if (postgresUrl) {
    await onPostgres(postgresUrl, `CREATE DATABASE ${name}`);
    env.DATABASE_URL = Object.assign(new URL(postgresUrl), { pathname: `/${name}` }).href;
  } else {
    cpSync(await emptyCluster(), join(dataDir, "db"), { recursive: true });
  }
  return {
    /** Scratch space for the test's own files. */
    folder,
    dataDir,
    env,
    async remove() {
      if (postgresUrl) await onPostgres(postgresUrl, `DROP DATABASE ${name} WITH (FORCE)`);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
