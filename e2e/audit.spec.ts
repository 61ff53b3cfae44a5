import { approvedBan, auditPage, marksIn } from "./audit-page";
import { expect, expectAccessible, test } from "./fixtures";
import { POLICY } from "../tests/support/samples";

const ALL_PASSED = ["Schema", "Record digest", "Intention", "Inclusion proof", "Checkpoint signature"].map(
  (name) => `${name}: passed`,
);

test("an auditor learns who let an address be banned, under which rule, and that nothing was altered @postgres", async ({
  visitAs,
  site,
  agent,
}) => {
  const reviewer = await visitAs(["reviewer"]);
  const { log_index, record } = await approvedBan(agent, reviewer.page, "203.0.113.77", "<b>Seen</b> scanning");
  await site.publish(POLICY.replace("A ban can lock people out.", "Reworded since."));

  const { page } = await visitAs(["auditor"]);
  const audit = auditPage(page);
  await page.goto("/audit");
  await audit.expectVerified();
  await page.getByLabel("Argument value").fill("203.0.113.77");
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("search-status")).toHaveText(/^1 match in .* No older decision/);
  await expect(page).toHaveURL("/audit");
  await audit.expectVerified();
  const row = page.getByTestId(`entry-${log_index}`);
  await expect(row).toContainText(`Agent ${agent.name} asked for fw.ban and was held for approval by rule bans`);
  await expect(row).toContainText('ip: "203.0.113.77"');
  expect(await marksIn(row)).toEqual(ALL_PASSED);
  await expectAccessible(page);

  await row.getByRole("link").click();
  await expect(audit.steps).toHaveText([
    /held for approval/,
    new RegExp(`${reviewer.email} approved the request.*<b>Seen</b> scanning`),
    /was refused: intention mismatch/,
    /used the approval/,
    "Outcome unknown",
  ]);
  await audit.expectVerified();
  await expect(audit.card("In short")).toContainText(`Approved by${reviewer.email}`);
  await expect(audit.card("The rule as it stood")).toContainText("A ban can lock people out.");
  await expect(audit.card("The rule as it stood")).toContainText(/approval.* fw\.ban/i);
  expect(await marksIn(audit.card(/^Checks/))).toEqual([...ALL_PASSED, "Policy digest: passed", "Story: passed"]);
  await expectAccessible(page);
  await page.goBack();
  await expect(page.getByTestId("search-status")).toHaveText(/^1 match in/);
  await page.goForward();
  await site.publish(POLICY);

  await agent.outcome(record.decision_id, { status: "succeeded" });
  await audit.steps.nth(1).getByRole("link").click();
  await expect(audit.steps.last()).toContainText("reported that the action succeeded");
  await audit.expectVerified();
  await expect(page.getByTestId("entry-bytes")).toContainText('"type":"vote"');
});

test("an admin sees the log but no argument value, and a reviewer sees neither", async ({
  visitAs,
  agent,
  expectedErrors,
}) => {
  const { body } = await agent.decide({ capability: "fw.list", args: { host: "hidden-from-admins" } });
  const { page } = await visitAs(["admin"]);
  for (const path of ["/audit", `/audit/${body.log_index}`]) {
    expect(await (await page.goto(path)).text()).not.toContain("hidden-from-admins");
    await auditPage(page).expectVerified();
    await expect(auditPage(page).verdict).toContainText("was not checked");
  }

  expectedErrors.push(/40[34]/);
  for (const path of ["/audit/999999999", "/audit/1e3", "/audit?before=x"]) {
    expect((await page.goto(path)).status()).toBe(404);
  }
  await page.goto("/audit");
  await expect(page.getByLabel("Argument value")).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Export" })).toHaveCount(0);
  for (const path of ["/audit/search", "/audit/export"]) {
    expect((await page.request.post(path, { data: { filter: {}, value: "hidden" } })).status()).toBe(403);
  }
  const reviewer = (await visitAs(["reviewer"])).page;
  for (const path of [
    "/audit",
    "/audit/0",
    "/audit/report",
    "/audit/feed",
    "/audit/consistency?size=1",
    "/audit/policies/1",
  ]) {
    expect((await reviewer.goto(path)).status()).toBe(403);
  }
});

test("filters live in the address, and pages lead both ways", async ({ visitAs, site }) => {
  const agent = await site.addAgent();
  const indexes = [];
  for (let count = 0; count < 105; count++) {
    indexes.unshift(String((await agent.decide({ capability: "fw.reload", args: { zone: "lan" } })).body.log_index));
  }
  await agent.decide({ capability: "fw.list" });
  const { page } = await visitAs(["auditor"]);
  const audit = auditPage(page);
  const expectRows = (from, to) => expect(audit.rows.locator("td:first-child")).toHaveText(indexes.slice(from, to));
  const follow = (name) => page.getByRole("link", { name, exact: true }).click();

  await page.goto("/audit");
  await audit.expectVerified();
  await page.getByLabel("Agent", { exact: true }).fill(` ${agent.name} `);
  await page.getByLabel("Outcome").selectOption("Warn");
  await page.getByRole("button", { name: "Apply filters" }).click();
  await expect(page).toHaveURL(`/audit?outcome=warn&agent=${agent.name}`);
  await expectRows(0, 50);
  await follow("Older");
  await expectRows(50, 100);
  await follow("Older");
  await expectRows(100);
  await expect(page.getByRole("link", { name: "Older" })).toHaveCount(0);
  await follow("Newer");
  await expectRows(50, 100);
  await follow("Oldest");
  await expectRows(55);
  await follow("Newest");
  await expectRows(0, 50);

  await page.goto(`/audit?agent=${agent.name}`);
  await audit.expectVerified();
  await page.getByLabel("Argument value").fill("LAN");
  await page.getByRole("button", { name: "Search", exact: true }).click();
  await expectRows(0, 50);
  await page.getByRole("button", { name: "Search older" }).click();
  await expectRows(50, 100);

  await page.goto("/audit?trace=nonsense");
  await expect(page.getByLabel("Trace id")).toHaveAccessibleDescription(/32 lowercase hex digits/);
  await expect(audit.rows).toHaveCount(0);
  await expectAccessible(page);
  await page.goto("/audit?to=2001-01-01");
  await expect(page.getByLabel("Before (UTC)")).toHaveValue("2001-01-02T00:00");
  await expect(page.getByText("No entry matches")).toBeVisible();
});

test("the log's list masks what looks like a secret", async ({ visitAs, agent }) => {
  const { body } = await agent.decide({ capability: "fw.list", args: { password: "hunter2-hunter2" } });
  const { page } = await visitAs(["auditor"]);
  await page.goto("/audit");
  await expect(page.getByTestId(`entry-${body.log_index}`)).toContainText('password: "••••••••"');
});

test("a search that is cancelled says that it is not complete", async ({ visitAs }) => {
  const { page } = await visitAs(["auditor"]);
  await page.route("**/audit/search", () => {});
  await page.goto("/audit");
  await auditPage(page).expectVerified();
  await page.getByLabel("Argument value").fill("anything");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("progressbar", { name: "Search" })).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByTestId("search-status")).toContainText("Older decisions have not been searched.");
});

test("the report says who approved what, and prints without the console around it", async ({ visitAs, agent }) => {
  const reviewer = await visitAs(["reviewer"]);
  await approvedBan(agent, reviewer.page, "198.51.100.4");
  const { page } = await visitAs(["auditor"]);
  const audit = auditPage(page);
  await page.goto("/audit/report");
  await audit.expectVerified();
  await expect(page.getByRole("row", { name: /198\.51\.100\.4/ })).toContainText(`${reviewer.email} approved`);
  await expect(audit.card("Policy changes")).toContainText("published policy version 1");
  await page.getByRole("button", { name: "Check the whole log" }).click();
  await expect(page.getByTestId("log-check")).toContainText("found none altered or hidden");
  await audit.expectVerified();
  await expectAccessible(page);

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("heading", { name: /^Audit report/ })).toBeVisible();
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await expect(page.getByRole("button")).toHaveCount(0);
  await page.goto("/audit/report?from=2027-02-02&to=2027-02-01");
  await expect(page.getByText("must not end before it starts")).toBeVisible();
});

test("a feed token is shown once, reads the feed and stops when revoked", async ({ visitAs, request }) => {
  const { page } = await visitAs(["auditor"]);
  await page.goto("/audit/feed");
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").fill("siem");
  await page.getByRole("button", { name: "Create token" }).click();
  const token = await page.getByTestId("feed-token").textContent();
  await page.getByRole("button", { name: "Done" }).click();
  await expectAccessible(page);
  expect(await (await page.reload()).text()).not.toContain(token);

  const get = (path) => request.get(path, { headers: { authorization: `Bearer ${token}` }, maxRedirects: 0 });
  expect((await (await get("/api/feed")).json()).events[0].type).toBe("log_created");
  expect((await get("/audit/policies/1")).status()).toBe(401);
  await page.getByRole("button", { name: "Revoke siem" }).click();
  await page.getByRole("button", { name: "Revoke token" }).click();
  await expect(page.getByText("Nothing reads the feed")).toBeVisible();
  expect((await get("/api/feed")).status()).toBe(401);
});
