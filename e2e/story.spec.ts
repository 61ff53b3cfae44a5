import { ask, expect, expectAccessible, test } from "./fixtures";
import { openReview, reviewPage, silenceLiveUpdates } from "./review-page";

const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" } };

test("a request reaches an open queue, is approved, wakes its agent and is consumed once @postgres", async ({
  visitAs,
  site,
}) => {
  const agent = await site.addAgent();
  const { page, email } = await visitAs(["reviewer"]);
  await page.goto("/");
  await expect(page.getByTestId("live-status")).toHaveText("Live");
  await page.evaluate(() => (window.neverReloaded = true));

  const approval = await ask(agent, { rationale: "It is scanning us.", context: { environment: "production" } });
  const waiting = agent.approval(approval.id, 55);
  const link = page.locator(`a[href^="/approvals/${approval.id}"]`);
  await expect(link).toBeVisible();
  await expectAccessible(page);
  await link.click();

  const review = reviewPage(page);
  await expect(review.hash).toHaveText(approval.intention_hash);
  await expect(page.getByTestId("canonical-intention")).toHaveText(`${approval.canonical_intention}`);
  await expect(review.args).toContainText('"203.0.113.9"');
  for (const text of ["A ban can lock people out.", "unverified claim", "Recomputed in this browser"]) {
    await expect(page.getByText(text)).toBeVisible();
  }
  await expectAccessible(page);
  await review.approve.click();

  expect((await waiting).body).toMatchObject({ state: "approved", reviews: [{ reviewer: email }] });
  await expect(review.state).toHaveText("Approved");
  expect((await agent.consume(approval.id, BAN)).status).toBe(200);
  expect((await agent.consume(approval.id, BAN)).body.code).toBe("already_consumed");
  await expect(review.state).toHaveText("Consumed");
  await expect(review.approve).toHaveCount(0);

  await page.goBack();
  await expect(page.getByRole("heading", { name: "Approvals" })).toBeVisible();
  await expect(link).toHaveCount(0);
  await page.getByRole("link", { name: "Consumed" }).click();
  await expect(link).toBeVisible();
  expect(await page.evaluate(() => window.neverReloaded)).toBe(true);
});

test("rejecting by keyboard needs a reason, which reaches the agent and stays text", async ({ visitAs, agent }) => {
  const { page } = await visitAs(["reviewer"]);
  const approval = await ask(agent);
  const review = await openReview(page, approval);
  await expect(review.reject).toBeEnabled();
  await review.reject.press("Enter");
  await expect(page.getByText("Give a reason to reject.")).toBeVisible();
  await expect(review.reason).toBeFocused();
  const reason = "<img src=x onerror=alert(1)>";
  await page.keyboard.type(reason);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByText("This request was rejected")).toBeVisible();
  await expect(page.getByText(reason)).toBeVisible();
  expect((await agent.approval(approval.id)).body).toMatchObject({ state: "rejected", reviews: [{ reason }] });
});

test("a vote from a stale page is refused, and the page says what happened", async ({ visitAs, agent }) => {
  const { page } = await visitAs(["reviewer"]);
  await silenceLiveUpdates(page);
  const approval = await ask(agent);
  const review = await openReview(page, approval);
  await agent.cancel(approval.id);
  await review.approve.click();
  await expect(page.getByRole("alert").filter({ hasText: "Your vote was not counted" })).toContainText("was cancelled");
  await expect(review.state).toHaveText("Cancelled");
});

test("the countdown follows the server's clock, not the device's", async ({ visitAs, agent }) => {
  const { page } = await visitAs(["reviewer"]);
  await page.addInitScript(() => (Date.now = () => 4e12));
  const review = await openReview(page, await ask(agent));
  await expect(review.approve).toBeEnabled();
  const timer = page.getByRole("timer");
  await expect(timer).not.toHaveText(await timer.textContent());
  await expect(timer).toHaveText(/^4m \d\ds$/);

  await openReview(page, await ask(agent, { capability: "fw.ban_briefly" }));
  await expect(page.getByText("This request expired")).toBeVisible();
  await expect(review.approve).toHaveCount(0);
});

test("a quorum takes distinct people from the rule's group, and never the requester @postgres", async ({
  visitAs,
  agent,
}) => {
  const outsider = await visitAs(["reviewer"]);
  const first = await visitAs(["reviewer"], { groups: ["network"] });
  const second = await visitAs(["reviewer"], { groups: ["network", "oncall"] });
  const approval = await ask(agent, { capability: "fw.open_port", args: { port: 22 } });

  const refused = await openReview(outsider.page, approval);
  await expect(outsider.page.getByText("Only reviewers in network may decide")).toBeVisible();
  await expect(refused.approve).toHaveCount(0);

  const watching = await openReview(second.page, approval);
  await (await openReview(first.page, approval)).approve.click();
  await expect(first.page.getByText("You have already voted")).toBeVisible();
  await expect(second.page.getByText("1 of 2 approvals")).toBeVisible();
  await watching.approve.click();
  await expect(reviewPage(first.page).state).toHaveText("Approved");

  await openReview(outsider.page, await ask(agent, { on_behalf_of: outsider.email.toUpperCase() }));
  await expect(refused.reject).toBeEnabled();
  await expect(refused.approve).toBeDisabled();
  await expect(outsider.page.getByText("made on your behalf")).toBeVisible();
});
