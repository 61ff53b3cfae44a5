import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startScratchPostgres } from "@/scripts/scratch-postgres";
import { expectSurvived } from "./support/checker";
import { dice, REPEATS, ROUNDS } from "./support/settings";
import { DATABASES, install, NO_ANSWER } from "./support/site";
import { startWorkload } from "./support/workload";

test.for(DATABASES)(`${ROUNDS} times kill -9 under load, on $name`, async ({ postgresUrl }, context) => {
  const { below, pick } = dice("kills");
  const site = await install(context, { postgresUrl });
  await Promise.all(Array.from({ length: postgresUrl ? 2 : 1 }, () => site.serve()));
  const workload = startWorkload(context, site, { pauseMs: 5 });
  for (let round = 0; round < ROUNDS; round++) {
    await workload.served();
    await sleep(below(400));
    const server = pick(site.servers);
    await server.kill();
    if (below(4) === 0) {
      // Once more while it starts, which for the embedded database may be during recovery.
      await Promise.race([server.start(), sleep(below(2000))]);
      await server.kill();
    }
    await server.start();
  }
  await expectSurvived(site, workload);
  expect(workload.heard.some(({ status }) => status === NO_ANSWER.status)).toBe(true);
});

test("PostgreSQL crashes, and is shut down, under load", async (context) => {
  const { below } = dice("restarts");
  const postgres = await startScratchPostgres();
  context.onTestFinished(postgres.remove);
  const site = await install(context, { postgresUrl: postgres.url });
  const server = await site.serve();
  const workload = startWorkload(context, site);
  for (const stop of Array(REPEATS).fill([postgres.crash, postgres.shutDown]).flat()) {
    await workload.served();
    await sleep(below(400));
    stop();
    await workload.refused();
    for (const intention of [{ capability: "fw.list" }, { capability: "fw.ban", args: { ip: "x" } }]) {
      const { headers, body } = await server.ask((agent) => agent.decide(intention));
      expect([body.status, body.code, headers.get("retry-after")]).toEqual([503, "unavailable", "1"]);
    }
    expect((await fetch(`${server.url}/healthz`)).status).toBe(503);
    postgres.start();
  }
  await expectSurvived(site, workload);
});
