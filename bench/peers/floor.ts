import { freePort, startScratchPostgres } from "@/scripts/scratch-postgres";
import type { Target } from "../contender";
import type { Scope } from "../measure";

/** Shows what the machine allows a server that does nothing but commit. */
export async function startFloor(scope: Scope): Promise<Target> {
  const postgres = await startScratchPostgres();
  scope.defer(postgres.remove);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/`;
  const command = [process.execPath, "--import", "tsx", "bench/peers/floor-server.ts", `${port}`];
  await scope.server(command, url, { DATABASE_URL: postgres.url });
  return { name: "Commit only, no decision", url, headers: {}, body: (request) => JSON.stringify(request) };
}
