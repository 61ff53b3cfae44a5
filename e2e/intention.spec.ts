import { ask, expect, expectAccessible, test } from "./fixtures";
import { openReview } from "./review-page";

test("whatever could mislead a reader is marked, and types are told apart", async ({ visitAs, agent }) => {
  const { page } = await visitAs(["reviewer"]);
  const args = {
    ip: "203.0.113.9",
    file: "invoice\u202efdp.exe",
    "us\u200ber": "p\u0430ypal",
    command: `ls${" ".repeat(5000)}; rm -rf /srv`,
    ["__proto__"]: { constructor: "a\u0000b", 10: 22, 2: "22" },
  };
  const approval = await ask(agent, { args });
  const review = await openReview(page, approval);
  await expect(review.approve).toBeEnabled();
  await expect(review.hash).toHaveText(approval.intention_hash);
  await expect(review.args.locator("mark")).toHaveText([
    "U+0000 null",
    "5,000 spaces",
    "U+202E right-to-left override",
    "U+200B zero-width space",
    "\u0430 U+0430",
  ]);
  await expect(review.args.getByText("; rm -rf /srv")).toBeInViewport();
  await expect(review.args).toContainText('1022number2"22"string');
  expect(await page.getByRole("main").textContent()).not.toMatch(/[\u202e\u200b]/);
  await expect(page.getByText("Read this one closely")).toBeVisible();
  await expectAccessible(page);
});

test("bytes changed on the way to the browser cannot be approved", async ({ visitAs, agent, expectedErrors }) => {
  const { page } = await visitAs(["reviewer"]);
  const approval = await ask(agent, { args: { ip: "203.0.113.77" } });
  // React reports that its own result differs from the server's markup.
  expectedErrors.push(/React error #418/);
  await page.route(`**/approvals/${approval.id}*`, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replaceAll("203.0.113.77", "203.0.113.78") });
  });
  const review = await openReview(page, approval);
  await expect(page.getByText("The hashes differ")).toBeVisible();
  await expect(review.hash).not.toHaveText(approval.intention_hash);
  await expect(review.approve).toBeDisabled();
  await review.reason.fill("Not what was sent.");
  await review.reject.click();
  await expect(page.getByText("Your vote was not counted")).toBeVisible();
  expect((await agent.approval(approval.id)).body.state).toBe("pending");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("an intention of nearly 4 MiB is drawn in parts that say what is left", async ({ visitAs, agent }) => {
  const { page } = await visitAs(["reviewer"]);
  const args = {
    body: "word ".repeat(600_000),
    ids: Array(150_000).fill(7),
    ip: "203.0.113.9",
    tail: `${"x".repeat(9000)}\u202e`,
  };
  const approval = await ask(agent, { args });
  const review = await openReview(page, approval);
  await expect(review.approve).toBeEnabled();
  await expect(review.hash).toHaveText(approval.intention_hash);
  await expect(page.getByText("It contains invisible or control characters")).toBeVisible();
  await expect(review.args).toContainText("203.0.113.9");
  await expect(review.args).toContainText("149,980 more values not shown yet");
  await expect(review.args).toContainText("2,999,000 more characters not shown yet");
  await review.args.getByRole("button", { name: "Show more" }).first().click();
  await expect(review.args).toContainText("2,995,000 more characters not shown yet");
  expect(await page.locator("*").count()).toBeLessThan(2000);
  await review.approve.click();
  await expect(review.state).toHaveText("Approved");
});
