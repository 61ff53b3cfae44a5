import { expect, onTestFinished, test } from "vitest";
import { openPostgres } from "@/lib/server/db/postgres";

const url = process.env.COUNTERSIGN_TEST_DATABASE_URL;

test.runIf(url)("a connection limits idle transactions, yet starts with nothing that PgBouncer refuses", async () => {
  const database = await openPostgres(url);
  onTestFinished(() => database.close());
  const { rows } = await database.pool.query(
    "SELECT name, setting, source FROM pg_settings WHERE source = 'client' OR name LIKE 'idle_in_%'",
  );
  const sentAtStart = rows.filter(({ source }) => source === "client").map(({ name }) => name);
  expect(sentAtStart.filter((name) => !["application_name", "client_encoding"].includes(name))).toEqual([]);
  expect(rows).toContainEqual({ name: "idle_in_transaction_session_timeout", setting: "30000", source: "session" });
});
