import { expect, expectAccessible, signIn, test } from "./fixtures";
import { startSite } from "./site";

test("the overview charts a period, and opens a draft for a rule that is always approved", async ({ page }) => {
  test.slow();
  const site = await startSite();
  try {
    await site.addUser(["admin", "reviewer"], [], "lead@example.com");
    await signIn(page, site.url, "lead@example.com");
    await page.getByRole("link", { name: "Overview" }).click();
    await expect(page.getByText("No requests in this period")).toBeVisible();

    const agent = await site.addAgent("helper");
    const ban = { capability: "fw.ban", args: { ip: "203.0.113.9" } };
    for (const capability of ["fw.list", "fw.list", "fw.wipe"]) await agent.decide({ capability });
    let approval;
    for (let n = 0; n < 20; n++) {
      ({ approval } = (await agent.decide(ban)).body);
      await page.goto(`${site.url}/approvals/${approval.id}`);
      await page.getByRole("button", { name: "Approve" }).click();
      expect((await agent.approval(approval.id, 15)).body.state).toBe("approved");
    }
    await agent.consume(approval.id, ban);

    await page.goto(`${site.url}/overview`);
    await page.getByRole("link", { name: "24 hours" }).click();
    await expect(page).toHaveURL(/period=24h$/);
    await expect(
      page.getByRole("img", { name: "Decisions: Allow 2, Warn 0, Require approval 20, Block 1" }),
    ).toBeVisible();
    await expect(page.getByRole("list", { name: "Busiest agents" })).toHaveText("helper 23");
    await expect(page.getByRole("group", { name: "Actions with no outcome" })).toContainText("fw.ban");
    await page.getByText("Show as a table").first().click();
    await expect(page.getByRole("group", { name: "Decisions" }).getByRole("row")).toHaveCount(25);
    await expectAccessible(page);

    await page.getByRole("link", { name: "Open a draft for bans" }).click();
    await page.getByRole("button", { name: "Load into the draft" }).click();
    await expect(page).toHaveURL(/view=review$/);
    await expect(page.getByText("Looser").first()).toBeVisible();
    expect((await agent.decide(ban)).body.decision).toBe("require_approval");
    await page.goto("about:blank");
  } finally {
    await site.stop();
  }
});
