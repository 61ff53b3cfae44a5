// Runs a command with COUNTERSIGN_TEST_DATABASE_URL naming a throw-away PostgreSQL.
import { spawnSync } from "node:child_process";
import { startScratchPostgres } from "./scratch-postgres";

const [program, ...args] = process.argv.slice(2);
const postgres = await startScratchPostgres();
// An interrupt reaches the command too. Outliving it leaves time to stop the database.
process.on("SIGINT", () => {});
const { status } = spawnSync(program!, args, {
  stdio: "inherit",
  env: { ...process.env, COUNTERSIGN_TEST_DATABASE_URL: postgres.url },
});
postgres.remove();
process.exitCode = status ?? 1;
