import { agentClient } from "../tests/support/agent";
import { PASSWORD } from "../tests/support/samples";
import { ask, expect, expectAccessible, siteFixture, test as base } from "./fixtures";

// The policy changes here, and the first test needs an installation with one admin.
const test = base.extend({ site: siteFixture() });
test.describe.configure({ mode: "serial" });

const ALL_ROLES = ["admin", "reviewer"];

test("someone working alone connects a coding agent, then lets owners approve", async ({ visitAs, site }) => {
  const { page, email } = await visitAs(ALL_ROLES);
  await page.goto("/connect");
  await page.getByLabel("Kind").selectOption("codex");
  await expect(page.getByLabel("Owner")).toHaveValue(email);
  await expect(page.getByLabel("Scope")).toHaveValue("codex.*");
  await expect(page.getByTestId("snippet-hook command")).toHaveText("countersign hook install codex");
  await page.getByLabel("Name").fill("laptop");
  await page.getByRole("button", { name: "Create key" }).click();
  const agent = agentClient(site.url, /cs_\S+/.exec(await page.getByTestId("settings").innerText())[0]);
  await agent.decide({ capability: "fw.list" });
  await expect(page.getByText("That tool is outside the agent’s scope.")).toBeVisible();
  await expect(page.getByText("Working alone?")).toBeVisible();

  await page.goto("/agents");
  await page.getByRole("button", { name: "Edit laptop" }).click();
  await page.getByRole("dialog").getByLabel("Scope").fill("codex.*, fw.ban");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("codex.*, fw.ban")).toBeVisible();
  await expectAccessible(page);

  await page.goto((await ask(agent)).url);
  await expect(page.getByText("You own this agent, so someone else must approve")).toBeVisible();
  await page.getByRole("button", { name: "Let owners approve" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(["bans"]);
  await page.getByRole("button", { name: "Publish" }).click();
  await expect(page.getByText("You can approve the next one")).toBeVisible();

  const approval = await ask(agent);
  await page.goto(approval.url);
  await page.getByRole("button", { name: /^Approve/ }).click();
  expect((await agent.approval(approval.id, 20)).body.state).toBe("approved");
});

test("an engineer with no role signs in, and sees and approves only their own agent's request", async ({
  visitAs,
  site,
}) => {
  const email = "engineer@example.com";
  await site.run(["user", "add", email, "--owner-only", "--password-stdin"], PASSWORD);
  const { page } = await visitAs([], { email });
  await page.goto("/");
  await expect(page).toHaveURL(/\/approvals$/);
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link")).toHaveText(["Approvals", "Account"]);

  const agent = agentClient(site.url, await site.run(["agent", "add", "desktop", "--owner", email]));
  const otherApproval = await ask(await site.addAgent());
  const approval = await ask(agent);
  const links = page.locator('main a[href^="/approvals/apr_"]');
  await expect(links).toHaveAttribute("href", `/approvals/${approval.id}`);
  expect((await page.request.get(otherApproval.url)).status()).toBe(403);
  await links.click();
  await page.getByRole("button", { name: /^Approve/ }).click();
  expect((await agent.approval(approval.id, 20)).body.state).toBe("approved");
});

test("a stale edit of an agent is refused", async ({ visitAs }) => {
  const [{ page }, { page: otherPage }] = [await visitAs(ALL_ROLES), await visitAs(ALL_ROLES)];
  for (const each of [page, otherPage]) {
    await each.goto("/agents");
    await each.getByRole("button", { name: "Edit laptop" }).click();
  }
  await otherPage.getByRole("dialog").getByLabel("Scope").fill("codex.Read");
  await otherPage.getByRole("button", { name: "Save" }).click();
  await expect(otherPage.getByText("codex.Read")).toBeVisible();
  await page.getByRole("dialog").getByLabel("Scope").fill("fw.*");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("The agent laptop changed after you opened this form")).toBeVisible();
});

test("the People page offers to rotate a key that a disabled admin created", async ({ visitAs, site }) => {
  const creator = await visitAs(["admin"], { fresh: true });
  await creator.page.goto("/agents");
  await creator.page.getByRole("button", { name: "Add agent" }).click();
  await creator.page.getByRole("dialog").getByLabel("Name").fill("billing");
  await creator.page.getByRole("button", { name: "Create key" }).click();
  await expect(creator.page.getByText("You cannot approve requests made with this key")).toBeVisible();
  const oldKey = await creator.page.getByTestId("api-key").innerText();
  await creator.page.close();
  await site.run(["user", "disable", creator.email]);

  const { page } = await visitAs(ALL_ROLES);
  await page.goto("/people");
  await page.getByRole("button", { name: "Rotate the keys of billing" }).click();
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByText("Keys created by disabled people")).toBeHidden();
  const keys = [oldKey, await page.getByTestId("api-key").innerText()];
  const responses = await Promise.all(keys.map((key) => agentClient(site.url, key).decide({ capability: "fw.list" })));
  expect(responses.map(({ status }) => status)).toEqual([401, 200]);
});
