import { ask, expect, expectAccessible, siteFixture, test as base } from "./fixtures";
import { openReview } from "./review-page";

const test = base.extend({ site: siteFixture() });
test.beforeEach(({ expectedErrors }) => void expectedErrors.push(/Failed to load resource|Failed to fetch/));

const PROBE = /\/icon\.svg\?\d+$/;
const lost = (page) => page.getByText("Live connection lost");
const held = (page) => page.getByText("The page you asked for will open when it is back");
const failed = (page) => page.getByRole("heading", { name: "This page could not be loaded" });
const menu = (page, name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });

/** Like a proxy whose server is away. Resolves to the function that brings it back. */
async function cutOff(page) {
  const refuse = (route) => route.fulfill({ status: 502, body: "Bad gateway" });
  await page.waitForLoadState("networkidle");
  await page.route("**", refuse);
  await page.evaluate(() => dispatchEvent(new Event("offline")));
  await expect(lost(page)).toBeVisible();
  return () => page.unroute("**", refuse);
}

/** Fires the page's timers for `durationMs`, and resolves once a request sent after them has been answered. */
async function runTimers(page, durationMs) {
  await page.clock.runFor(durationMs);
  await page.evaluate(() => fetch("/livez").then(({ status }) => status));
}

test("the last link that was clicked during a restart opens afterwards", async ({ visitAs, site }) => {
  test.slow();
  const { page } = await visitAs(["reviewer"]);
  await page.goto("/approvals");
  await expect(page.getByTestId("live-status")).toHaveText("Live");
  await page.waitForLoadState("networkidle");
  await site.restart(async () => {
    await expect(lost(page)).toBeVisible();
    for (const name of ["Runs", "Account"]) {
      await menu(page, name).click();
      await expect(held(page)).toBeVisible();
    }
    await expectAccessible(page);
  });
  await expect(page.getByRole("heading", { name: "Account" })).toBeVisible();
  await expect(held(page)).toHaveCount(0);
  await page.goBack();
  await expect(page).toHaveURL("/approvals");
});

for (const [path, act, reached] of [
  ["/approvals", (page) => page.getByRole("button", { name: "Filter" }).click(), /state=pending/],
  ["/audit?agent=x&rule=", (page) => page.getByLabel("Capability").press("Enter"), "/audit?agent=x"],
  ["/catalog", (page) => page.getByRole("searchbox").fill("ban"), /=ban/],
  ["/connect", (page) => page.getByRole("combobox", { name: "Agent" }).selectOption({ index: 1 }), /agent=/],
]) {
  test(`a choice on ${path} waits for the server`, async ({ visitAs, site }) => {
    await site.addAgent();
    const { page } = await visitAs(["admin", "reviewer", "auditor"]);
    await page.goto(path);
    const restore = await cutOff(page);
    await act(page);
    await expect(held(page)).toBeVisible();
    await restore();
    await expect(page).toHaveURL(reached);
  });
}

test("staying, typing or voting calls the page off, and the vote is not kept for later", async ({ visitAs, agent }) => {
  const { page } = await visitAs(["reviewer"]);
  await page.clock.install();
  const approval = await ask(agent);
  const review = await openReview(page, approval);
  const restore = await cutOff(page);
  await page.keyboard.press("u");
  await expect(held(page)).toBeVisible();
  await expect(page.locator("[inert]").getByText("Approve", { exact: true })).toHaveCount(1);
  await page.getByRole("button", { name: "Stay here" }).click();
  await expect(held(page)).toHaveCount(0);
  for (const act of [() => review.reason.fill("Half a thought"), () => review.approve.click()]) {
    await menu(page, "Account").click();
    await expect(held(page)).toBeVisible();
    await act();
    await expect(held(page)).toHaveCount(0);
  }
  await expect(page.getByText("Your vote is not confirmed")).toBeVisible();
  await restore();
  await expect(page.getByTestId("live-status")).toHaveText("Live");
  await runTimers(page, 2500);
  expect((await agent.approval(approval.id)).body.state).toBe("pending");
  await expect(review.state).toHaveText("Pending");
  await expect(review.reason).toHaveValue("Half a thought");
});

test("the page is still reached if the server comes back as another version", async ({ visitAs }) => {
  const { page } = await visitAs(["reviewer"]);
  await page.clock.install();
  await page.goto("/approvals");
  const restore = await cutOff(page);
  await menu(page, "Account").click();
  await expect(held(page)).toBeVisible();
  // The feed is back first, and Next meets every answer with a full load.
  const probe = await new Promise((resolve) => page.route(PROBE, resolve));
  await page.route(/[?&]_rsc/, (route) => route.fulfill({ body: "Another version" }));
  await restore();
  await expect(lost(page)).toHaveCount(0);
  await runTimers(page, 1000);
  await probe.continue();
  await expect(page.getByRole("heading", { name: "Account" })).toBeVisible();
});

test("links work behind a proxy that breaks only the live feed", async ({ visitAs }) => {
  const { page } = await visitAs(["reviewer"]);
  await page.route("**/live*", (route) => route.fulfill({ status: 502 }));
  await page.goto("/approvals");
  await expect(lost(page)).toBeVisible();
  await menu(page, "Account").click();
  await expect(page.getByRole("heading", { name: "Account" })).toBeVisible();
});

test("a page that failed asks ever less often, and recovers by itself", async ({ visitAs, site, expectedErrors }) => {
  test.slow();
  expectedErrors.push(/Server Components render|React error #441/);
  const { page } = await visitAs(["admin", "auditor"]);
  await page.goto("about:blank");
  await site.restart(() => site.sql("ALTER TABLE feed_tokens RENAME TO misplaced"));
  const probes = [];
  page.on("response", (response) => {
    const request = response.request();
    if (request.method() === "HEAD" && request.url().endsWith("/audit/feed")) probes.push(request.timing().startTime);
  });
  await page.goto("/audit/feed");
  await expect(failed(page)).toBeVisible();
  await expect.poll(() => probes.length).toBeGreaterThanOrEqual(2);
  // The first pause is 2 seconds, and the second is twice that.
  expect(probes[1] - probes[0]).toBeGreaterThan(3900);
  await expectAccessible(page);
  await site.restart(async () => {
    await site.sql("ALTER TABLE misplaced RENAME TO feed_tokens");
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.getByText("The server is not answering")).toBeVisible();
  });
  await expect(failed(page)).toHaveCount(0, { timeout: 45_000 });
  await expect(page.getByRole("heading", { name: "Audit", exact: true })).toBeVisible();
});

test("a page whose script did not arrive recovers too", async ({ visitAs, expectedErrors }) => {
  expectedErrors.push(/Loading chunk/);
  const { page } = await visitAs(["admin", "auditor"]);
  await page.goto("/account");
  await page.waitForLoadState("networkidle");
  await page.route("**/chunks/app/**/catalog/page-*", (route) => route.abort(), { times: 1 });
  await menu(page, "Catalog").click();
  await expect(failed(page)).toBeVisible();
  await expect(page.getByRole("searchbox")).toBeVisible();
});
