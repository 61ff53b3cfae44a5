import { writeFileSync } from "node:fs";
import { ask, expect, expectAccessible, signIn, test } from "./fixtures";
import { startSite } from "./site";

test("after a rollback, a banner lists what to check until all agents are resumed", async ({ page }) => {
  test.slow();
  const checkpointFile = test.info().outputPath("checkpoint.txt");
  const site = await startSite({ env: { COUNTERSIGN_CHECKPOINT_FILE: checkpointFile } });
  try {
    const email = await site.addUser(["admin", "reviewer"]);
    const approval = await ask(await site.addAgent());
    await site.restart(async () => {
      writeFileSync(checkpointFile, "a checkpoint that the log does not extend");
      await site.run(["checkpoint", "accept-rollback"]);
    });
    await signIn(page, site.url, email);
    await page.goto(`${site.url}/approvals/${approval.id}`);
    const banner = page.getByRole("status").filter({ hasText: "This installation was rolled back" });
    await expect(banner.getByRole("link", { name: "People" })).toBeVisible();
    await expect(page.getByText("This request may have run")).toBeVisible();
    await expectAccessible(page);
    await site.run(["unfreeze", "--all"]);
    await expect(banner).toBeHidden();
  } finally {
    await site.stop();
  }
});
