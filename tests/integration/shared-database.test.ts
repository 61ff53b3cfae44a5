// A database that Countersign shares with another program, or with another installation.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { readSettings } from "@/lib/server/config";
import { migrate } from "@/lib/server/db/migrate";
import { listOwnObjects } from "@/lib/server/db/own-objects";
import { isLocked, lockedSession } from "@/lib/server/db/session";
import { openDatabase, openGate } from "@/lib/server/gate";
import { OPERATOR } from "@/lib/server/services/actor";
import { restoreBackup } from "@/lib/server/services/backup/restore-backup";
import { takeBackup } from "@/lib/server/services/backup/take-backup";
import { BAN, inspect } from "../support/custody";
import { startInstance } from "../support/instance";
import { CATALOG, POLICY } from "../support/samples";
import { createStorage, onPostgres, POSTGRES_URL } from "../support/storage";

const VISITORS = "CREATE TABLE visitors AS SELECT 'a visitor' AS name";

async function createEmptyStorage() {
  const storage = await createStorage();
  onTestFinished(storage.remove);
  return storage;
}

async function start(env) {
  const instance = await startInstance({ storage: { env } });
  onTestFinished(() => instance.stop());
  return instance;
}

async function withDatabase(env, work) {
  const { pool, close } = await openDatabase(readSettings(env));
  return work((...query) => pool.query(...query), pool).finally(close);
}

async function writeBackup(gate, directory) {
  const text = (await Array.fromAsync(takeBackup(gate, OPERATOR), (piece) => piece.text)).join("");
  writeFileSync(join(directory, "backup"), gzipSync(text));
  return { text, path: join(directory, "backup") };
}

test("a backup copies, and a restore touches, only what the migrations create", async () => {
  const source = await createEmptyStorage();
  const { gate } = await start(source.env);
  const run = (...query) => gate.database.pool.query(...query);
  const { rows } = await run(`
    SELECT relname::text AS name FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind <> 'i' AND relkind <> 'S' AND relname <> '_prisma_migrations'
    UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
    UNION ALL SELECT typname FROM pg_type WHERE typnamespace = 'public'::regnamespace AND typtype = 'e'`);
  const listNames = (objects) => objects.map(({ name }) => name).sort();
  expect(listNames(await listOwnObjects(run))).toEqual(listNames(rows));

  await run(VISITORS);
  const { text, path } = await writeBackup(gate, source.folder);
  expect(text).not.toContain("visitor");

  const { env } = await createEmptyStorage();
  await withDatabase(env, (run) => run(`${VISITORS}; CREATE TABLE users AS SELECT 'a user' AS name`));
  await expect(restoreBackup(readSettings(env), { path })).rejects.toThrow(/"users" already exists/);
  await withDatabase(env, async (run, pool) => {
    expect((await run("TABLE users")).rows).toEqual([{ name: "a user" }]);
    await run("DROP TABLE users");
    // As after a first start, whose tables the restore replaces.
    await migrate(pool);
  });
  await restoreBackup(readSettings(env), { path });
  expect((await withDatabase(env, (run) => run("TABLE visitors"))).rows).toEqual([{ name: "a visitor" }]);
});

test.runIf(POSTGRES_URL)("each schema that `?schema=` names holds an installation of its own", async () => {
  const { env, folder } = await createEmptyStorage();
  const inSchema = (schema) => ({
    ...env,
    COUNTERSIGN_DATA_DIR: join(folder, schema),
    DATABASE_URL: `${env.DATABASE_URL}?schema=${encodeURIComponent(schema)}`,
  });
  const [first, second] = [await start(inSchema("public")), await start(inSchema("Second one"))];
  const heard = [];
  first.gate.events.subscribe(({ topic }) => topic === "approval" && heard.push(topic));
  await second.importCatalog(CATALOG);
  await second.publish(POLICY);
  expect((await (await second.addAgent()).decide(BAN)).body.decision).toBe("require_approval");

  const session = await lockedSession(second.gate.database, "backup");
  expect([await isLocked(first.gate.db, "backup"), await isLocked(second.gate.db, "backup")]).toEqual([false, true]);
  await session.close();
  const { path } = await writeBackup(second.gate, folder);
  await restoreBackup(readSettings(inSchema("third")), { path });
  expect(await inspect((await start(inSchema("third"))).gate)).toMatchObject({ faults: [] });
  expect([(await first.entries()).map(({ type }) => type), heard]).toEqual([["log_created"], []]);
});

test.runIf(POSTGRES_URL)("an installation whose `?schema=` was ignored stays in public", async () => {
  const { env } = await createEmptyStorage();
  await (await openGate(readSettings(env), "")).close();
  await onPostgres(
    env.DATABASE_URL,
    "UPDATE _prisma_migrations SET started_at = '2020-01-01' WHERE migration_name < '0006'",
  );
  const { gate } = await start({ ...env, DATABASE_URL: `${env.DATABASE_URL}?schema=app` });
  expect(await gate.db.$queryRaw`SELECT current_schema()::text AS name`).toEqual([{ name: "public" }]);
});

test.runIf(POSTGRES_URL).each([
  ["off", "on"],
  ["local", "on"],
  ["remote_write", "on"],
  ["remote_apply", "remote_apply"],
])("synchronous_commit = %s becomes %s", async (configured, expected) => {
  const url = `${POSTGRES_URL}?options=${encodeURIComponent(`-c synchronous_commit=${configured}`)}`;
  const { rows } = await withDatabase({ DATABASE_URL: url }, (run) => run("SHOW synchronous_commit"));
  expect(rows).toEqual([{ synchronous_commit: expected }]);
});
