import { ask, expect, expectAccessible, test } from "./fixtures";
import { openReview } from "./review-page";

function setHidden(page, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

test("a burst is pushed without a redraw, is grouped and keeps the focus in place", async ({ visitAs, site }) => {
  const { page } = await visitAs(["reviewer"]);
  const agent = await site.addAgent();
  const first = await ask(agent);
  const redrawn = page.waitForResponse((response) => response.url().includes("_rsc"));
  await page.goto("/approvals");
  await expect(page.getByTestId("live-status")).toHaveText("Live");
  await redrawn;
  const link = page.locator(`a[href="/approvals/${first.id}"]`);
  await link.focus();
  let redraws = 0;
  page.on("request", (request) => (redraws += Number(request.url().includes("/approvals"))));

  await Promise.all(Array.from({ length: 60 }, () => ask(agent)));
  await expect(page.getByText("61 like requests")).toBeVisible();
  // Connecting can cause one that ends late.
  expect(redraws).toBeLessThanOrEqual(1);
  await expect(link).toBeFocused();
  await page.getByRole("button", { name: "58 more" }).click();
  await expect(page.locator("[data-request]").filter({ hasText: agent.name })).toHaveCount(61);
  await site.run(["agent", "revoke", agent.name]);
});

test("a hidden tab lets go of its connection and catches up when shown", async ({ visitAs, site }) => {
  const agent = await site.addAgent();
  const { page } = await visitAs(["reviewer"]);
  await page.goto("/approvals");
  await expect(page.getByTestId("live-status")).toHaveText("Live");
  const released = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/live"));
  await setHidden(page, true);
  await released;
  const approval = await ask(agent);
  await setHidden(page, false);
  await expect(page.locator(`a[href="/approvals/${approval.id}"]`)).toBeVisible();
});

test("a restart is visible and recovered from, and a row edited meanwhile raises an alarm", async ({
  visitAs,
  site,
  agent,
  expectedErrors,
}) => {
  expectedErrors.push(/\/live$/);
  const { page } = await visitAs(["reviewer"]);
  const admin = await visitAs(["admin"]);
  const [kept, edited] = [await ask(agent), await ask(agent)];
  const review = await openReview(page, kept);
  await expect(page.getByTestId("live-status")).toHaveText("Live");
  await review.reason.fill("Half a thought");
  await page.waitForLoadState("networkidle");
  await site.restart(async () => {
    await expect(page.getByText("Live connection lost")).toBeVisible();
    await site.sql(`UPDATE approvals SET state = 'approved' WHERE id = '${edited.id}'`);
  });
  await expect(page.getByTestId("live-status")).toHaveText("Live");
  await expect(review.state).toHaveText("Pending");
  await expect(review.reason).toHaveValue("Half a thought");

  expect((await agent.consume(edited.id, { capability: "fw.ban", args: { ip: "203.0.113.9" } })).status).toBe(409);
  await expect(page.getByText("Integrity alarm")).toBeVisible();
  await expect(page.getByRole("button", { name: "Acknowledge" })).toHaveCount(0);
  await openReview(page, edited);
  await expect(page.getByRole("heading", { name: "This request cannot be trusted" })).toBeVisible();
  await expectAccessible(page);

  await page.goto("/account");
  await admin.page.goto("/people");
  await admin.page.getByRole("button", { name: "Acknowledge" }).click();
  await admin.page.getByRole("button", { name: "I have looked into it" }).click();
  await expect(page.getByText("Integrity alarm")).toHaveCount(0);
});
