import { ask, expect, expectAccessible, PASSWORD, submitSignIn, test } from "./fixtures";
import { openReview, silenceLiveUpdates } from "./review-page";

const refusal = (page) => page.getByRole("main").getByRole("alert");

async function failSignIn(page, email, password = "a wrong password") {
  const answered = page.waitForResponse((response) => response.request().method() === "POST");
  await submitSignIn(page, email, password);
  await answered;
  await expect(page.getByRole("button", { name: "Sign in" })).not.toHaveAttribute("aria-busy");
  return refusal(page).textContent();
}

test("signing in returns to the wanted page, and signing out kills the cookie @postgres", async ({
  page,
  context,
  site,
}) => {
  const email = await site.addUser(["reviewer"]);
  await page.goto("/approvals?state=expired");
  expect(await failSignIn(page, email)).toBe("The email or the password is wrong.");
  await expect(page.getByLabel("Email")).toHaveValue(email);
  await expectAccessible(page);
  await submitSignIn(page, email.toUpperCase());
  await expect(page).toHaveURL("/approvals?state=expired");

  const cookies = await context.cookies();
  expect(cookies.find(({ name }) => name.endsWith(".session"))).toMatchObject({ httpOnly: true, sameSite: "Lax" });
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/login");
  await context.addCookies(cookies);
  await page.goto("/account");
  await expect(page).toHaveURL(/\/login/);

  const own = (await site.entries()).filter((entry) => entry.email === email || entry.actor === `user:${email}`);
  expect(own.map(({ type }) => type)).toEqual(["user_added", "sign_in_refused", "signed_in", "session_ended"]);
});

test("it works at 127.0.0.1 too, and never leads to another site", async ({ page, site, visitAs }) => {
  const { email } = await visitAs(["reviewer"]);
  const url = site.url.replace("localhost", "127.0.0.1");
  await page.goto(`${url}/login?next=${encodeURIComponent(`${site.url.replace("http:", "")}/account`)}`);
  const visited = [];
  page.on("framenavigated", (frame) => visited.push(new URL(frame.url()).pathname));
  await submitSignIn(page, email);
  await expect(page).toHaveURL(`${url}/approvals`);
  // It only redirects, so it would show as an empty page.
  expect(visited).not.toContain("/");
});

test("guessing is throttled alike for a real and an unknown account", async ({ page, site }) => {
  const answers = [];
  for (const email of [await site.addUser(["reviewer"]), "nobody@example.com"]) {
    await page.goto("/login");
    const messages = [];
    for (let attempt = 0; attempt < 10; attempt++) messages.push(await failSignIn(page, email));
    answers.push([...new Set(messages), await failSignIn(page, email, PASSWORD)]);
  }
  expect(answers[0]).toEqual([
    "The email or the password is wrong.",
    "Too many failed attempts. Try again in 15 minutes.",
  ]);
  expect(answers[1]).toEqual(answers[0]);
});

test("a disabled person's open tab cannot vote, and the attempt is logged", async ({
  visitAs,
  site,
  agent,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401.*\/approvals\/vote/);
  const { page, email } = await visitAs(["reviewer"], { fresh: true });
  const admin = await visitAs(["admin"]);
  const approval = await ask(agent);
  await silenceLiveUpdates(page);
  const review = await openReview(page, approval);

  await admin.page.goto("/people");
  await admin.page.getByRole("button", { name: `Disable: ${email}` }).click();
  await admin.page.getByRole("dialog").getByRole("button", { name: "Disable" }).click();
  await expect(admin.page.getByRole("row", { name: email })).toContainText("Disabled");

  await review.approve.click();
  await expect(refusal(page)).toContainText("Your session has ended");
  expect((await agent.approval(approval.id)).body.state).toBe("pending");
  expect(await site.entries()).toContainEqual(
    expect.objectContaining({ type: "vote_refused", actor: `user:${email}`, approval_id: approval.id }),
  );
  await page.reload();
  expect(await failSignIn(page, email, PASSWORD)).toBe("The email or the password is wrong.");
});

test("a new password ends the other sessions, whose queues hear nothing more", async ({ visitAs, agent }) => {
  const { page, email } = await visitAs(["reviewer"], { fresh: true });
  const other = await visitAs([], { email });
  await other.page.goto("/approvals");
  await expect(other.page.getByTestId("live-status")).toHaveText("Live");

  await page.reload();
  await expect(page.getByRole("button", { name: "End session" })).toHaveCount(1);
  await page.getByLabel("Current password").fill("not my password");
  for (const label of ["New password", "Type it again"]) await page.getByLabel(label).fill("another long password");
  await page.getByRole("button", { name: "Change password" }).click();
  await expect(refusal(page)).toHaveText("The current password is wrong.");
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByRole("button", { name: "Change password" }).click();
  await expect(page.getByText("Your password has been changed.")).toBeVisible();
  await expect(page.getByLabel("New password")).toHaveValue("");

  await ask(agent);
  await expect(other.page).toHaveURL(/\/login/);
  await submitSignIn(other.page, email, "another long password");
  await expect(other.page).toHaveURL(/\/approvals$/);
});
