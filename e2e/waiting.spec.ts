import { expect, expectAccessible, test } from "./fixtures";

test("a link and a filter show that their page is on the way", async ({ visitAs }) => {
  const { page } = await visitAs(["reviewer"]);
  await page.route(/[?&]state=.*_rsc=|[?&]mine=.*_rsc=/, () => {});
  for (const control of [page.getByRole("link", { name: "Mine" }), page.getByRole("button", { name: "Filter" })]) {
    await page.goto("/approvals");
    await expect(page.getByTestId("live-status")).toHaveText("Live");
    await expect(page.getByTestId("loading")).toHaveCount(0);
    await control.click();
    await expect(page.getByTestId("loading")).toBeVisible();
  }
});

test("a busy button stays readable, and a refusal far above it comes into view", async ({
  visitAs,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_FAILED/);
  const { page } = await visitAs(["admin"]);
  await page.goto("/people");
  await page.setViewportSize({ width: 390, height: 400 });
  await page.getByRole("button", { name: "Invite", exact: true }).click();
  await page.getByLabel("Email").fill("new@example.com");
  let held;
  await page.route("**/people", (route) => (held = route));
  await page.getByLabel("Groups").press("Enter");
  await expect(page.getByRole("button", { name: "Create link" })).toHaveAttribute("aria-busy");
  await expectAccessible(page);
  await page.getByLabel("Groups").scrollIntoViewIfNeeded();
  await held.abort();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeInViewport();
});
