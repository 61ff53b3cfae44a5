import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, test } from "vitest";
import { postgresOwner, startScratchPostgres } from "@/scripts/scratch-postgres";
import { expectSurvived } from "./support/checker";
import { dice, REPEATS } from "./support/settings";
import { install } from "./support/site";
import { HAS_SMALL_DISKS, mountSmallDisk } from "./support/small-disk";
import { startWorkload } from "./support/workload";

async function fillUnderLoad(context, site, disk) {
  const { below } = dice("disk");
  await site.serve({ env: { COUNTERSIGN_CHECKPOINT_EVERY: "1s" } });
  const workload = startWorkload(context, site, { padding: "x".repeat(8000) });
  for (let count = 0; count < REPEATS; count++) {
    await workload.served();
    disk.fill();
    await workload.refused();
    await sleep(1000 + below(1000));
    disk.free();
  }
  await expectSurvived(site, workload);
}

describe.runIf(HAS_SMALL_DISKS)("a disk fills and is cleared", () => {
  test("under the data folder and the embedded database", async (context) => {
    const disk = await mountSmallDisk(context);
    function place({ dataDir, env }) {
      env.COUNTERSIGN_DATA_DIR = join(disk.folder, "data");
      cpSync(dataDir, env.COUNTERSIGN_DATA_DIR, { recursive: true });
    }
    await fillUnderLoad(context, await install(context, { postgresUrl: "", place }), disk);
  });

  test("under PostgreSQL", async (context) => {
    const disk = await mountSmallDisk(context, postgresOwner());
    const postgres = await startScratchPostgres(disk.folder);
    context.onTestFinished(postgres.remove);
    await fillUnderLoad(context, await install(context, { postgresUrl: postgres.url }), disk);
  });
});
