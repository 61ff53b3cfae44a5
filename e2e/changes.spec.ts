import { readFileSync } from "node:fs";
import { POLICY } from "../tests/support/samples";
import { expect, expectAccessible, signIn, test } from "./fixtures";
import { invite, join } from "./people";
import { startSite } from "./site";

const OPEN = `# Wide open.\nrules: [{ id: everything, match: { capability: "fw.*" }, effect: allow }]\n`;

let site, agent, ada, bo;
test.beforeAll(async () => {
  site = await startSite();
  agent = await site.addAgent();
  for (const name of ["ada", "bo"]) await site.addUser(["admin"], [], `${name}@example.com`);
  await site.publish(OPEN);
});
test.afterAll(() => site.stop());
test.beforeEach(async ({ page, browser, watchErrors }) => {
  await site.publish(POLICY);
  [ada, bo] = [page, await watchErrors(await browser.newContext()).newPage()];
  await Promise.all([signIn(ada, site.url, "ada@example.com"), signIn(bo, site.url, "bo@example.com")]);
});
test.afterEach(() => bo.context().close());

const wipe = async () => (await agent.decide({ capability: "fw.wipe" })).body.decision;
const approve = (page) => page.getByRole("button", { name: "Approve and apply" });
const confirm = (page, name) => page.getByRole("dialog").getByRole("button", { name }).click();

async function proposeRollBack() {
  await ada.goto(`${site.url}/policy/versions/2`);
  await ada.getByRole("link", { name: "Compare and roll back" }).click();
  await ada.getByRole("button", { name: "Roll back to version 2" }).click();
  await ada.getByLabel("Note").fill("For the drill.");
  await confirm(ada, "Propose");
  await expect(ada.getByRole("button", { name: "Withdraw" })).toBeVisible();
}

test("versions are listed, read, downloaded and compared", async () => {
  await ada.goto(`${site.url}/policy/versions`);
  await expect(ada.getByRole("row", { name: /Live.*operator/ })).toBeVisible();
  await expectAccessible(ada);
  await ada.getByLabel("From version").fill("1");
  await ada.getByLabel("To version").fill("2");
  await ada.getByRole("button", { name: "Compare" }).click();
  await expect(ada.getByText("7 rules differ.")).toBeVisible();
  await expectAccessible(ada);

  await ada.goto(`${site.url}/policy/versions/2`);
  await expect(ada.getByTestId("rule-id")).toHaveText(["everything"]);
  await expectAccessible(ada);
  const download = ada.waitForEvent("download");
  await ada.getByRole("link", { name: "Download" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(OPEN);
});

test("a comparison too long to show whole says so", async () => {
  const allowPort = (_, port) => ({
    match: { capability: "fw.wipe", args: { port: { op: "eq", value: port } } },
    effect: "allow",
  });
  await site.publish(JSON.stringify(Array.from({ length: 40 }, allowPort)));
  await proposeRollBack();
  await expect(ada.getByText(/Showing 1 to \d+ of 41\. Scroll/)).toBeVisible();
  await ada.getByRole("button", { name: "Withdraw" }).click();
  await expect(ada.getByText("Withdrawn by")).toBeVisible();
});

test("a roll-back reaches the other admin, who backtests it and approves its digest", async () => {
  await proposeRollBack();
  await expect(approve(ada)).toBeHidden();
  expect(await wipe()).toBe("block");

  await expect(bo.getByText("1 change waits for your approval")).toBeVisible();
  await bo.getByRole("link", { name: "Review" }).click();
  await expect(bo.getByText("Recomputed in this browser; it matches")).toBeVisible();
  await bo.getByRole("button", { name: "Run backtest" }).click();
  await expect(bo.getByTestId("backtest-looser")).toHaveText("1");
  await bo.getByText("Rule 1: everything").click();
  await expect(bo.getByRole("link", { name: /^Entry/ })).toHaveAttribute("href", /^\/audit\/\d+$/);
  await expectAccessible(bo);
  const digest = await bo.getByTestId("change-digest").innerText();
  await approve(bo).click();

  await expect(ada.getByText("Approved by")).toBeVisible();
  const { record } = (await agent.decide({ capability: "fw.wipe" })).body;
  expect(record).toMatchObject({ decision: "allow", policy_digest: digest });
  await ada.goto(`${site.url}/policy/versions`);
  await expect(ada.getByRole("row", { name: /Live Restores 2 For the drill.*Approved by bo@/ })).toBeVisible();
});

test("a page that shows other rules than were proposed cannot approve, and a change goes stale", async ({
  expectedErrors,
}) => {
  // React notices that the altered data no longer fits the markup.
  expectedErrors.push(/React error #418/);
  await proposeRollBack();
  await bo.route(ada.url(), async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replaceAll("effect: allow", "effect: block") });
  });
  // Without the live stream the page is not drawn again from the honest server.
  await bo.route("**/live", () => undefined);
  await bo.goto(ada.url());
  await expect(bo.getByText("The digests differ")).toBeVisible();
  await expect(approve(bo)).toBeDisabled();

  await site.publish(POLICY);
  await expect(ada.getByText("The live policy has changed since this was proposed.")).toBeVisible();
  await ada.getByRole("button", { name: "Withdraw" }).click();
  await expect(ada.getByText("Withdrawn by")).toBeVisible();
  expect(await wipe()).toBe("block");
});

test("a roll-back shows the findings that it asks to accept", async () => {
  const published = await site.publish(`${POLICY}  - { id: late, match: { capability: fw.list }, effect: block }`);
  const version = Number(/version (\d+)/i.exec(published)[1]);
  await site.publish(POLICY);
  await ada.goto(`${site.url}/policy/versions/compare?from=${version + 1}&to=${version}`);
  await ada.getByRole("button", { name: /^Roll back/ }).click();
  await expect(ada.getByRole("dialog")).toContainText("This rule never applies");
  await ada.getByLabel("I accept 1 finding").check();
  await confirm(ada, "Propose");
  await expect(ada.getByText("The proposer accepted 1 finding")).toBeVisible();
  await ada.getByRole("button", { name: "Withdraw" }).click();
  await expect(ada.getByText("Withdrawn by")).toBeVisible();
});

test("a backtest can be cancelled, and limited to a period", async () => {
  await wipe();
  await ada.goto(`${site.url}/policy/versions/2`);
  await ada.getByRole("link", { name: "Compare and roll back" }).click();
  await ada.route("**/backtest?*", () => undefined, { times: 1 });
  await ada.getByRole("button", { name: "Run backtest" }).click();
  await expect(ada.getByRole("progressbar", { name: "Backtest" })).toBeVisible();
  await ada.getByRole("button", { name: "Cancel backtest" }).click();
  await expect(ada.getByText(/^Cancelled/)).toBeVisible();

  await ada.getByLabel("Period").selectOption("Between dates");
  await ada.getByLabel("Last day (UTC)").fill("2020-01-01");
  await ada.getByRole("button", { name: "Run backtest" }).click();
  await expect(ada.getByText("This period has no decision to replay.")).toBeVisible();
});

test("turning the rule off waits, and can be rejected with a reason", async () => {
  await ada.goto(`${site.url}/policy/changes`);
  await ada.getByRole("button", { name: "Turn off" }).click();
  await confirm(ada, "Propose");
  await bo.goto(`${site.url}/policy/changes`);
  await expect(bo.getByRole("row", { name: /Turn off.*Waiting/ })).toBeVisible();
  await expectAccessible(bo);
  await bo.getByRole("link", { name: "Turn off the second-admin rule" }).click();
  await expect(approve(bo)).toBeEnabled();
  await bo.getByRole("button", { name: "Reject" }).click();
  await bo.getByLabel("Reason").fill("We need it.");
  await confirm(bo, "Reject the change");
  await expect(ada.getByText("We need it.")).toBeVisible();
});

test("an import under an allow glob waits for the other admin", async () => {
  await site.publish(`rules: [{ id: lists, match: { capability: "*.list" }, effect: allow }]`);
  await ada.goto(`${site.url}/catalog/import`);
  await ada.getByLabel("Or paste a file").fill("{ agent: vault, capabilities: [{ name: list }] }");
  await ada.getByRole("button", { name: "Preview" }).click();
  await ada.getByRole("button", { name: "Propose the import" }).click();
  await bo.getByRole("link", { name: "Review" }).click();
  await expect(bo.getByText("Can run without approval, by rule lists")).toBeVisible();
  await expectAccessible(bo);
  await approve(bo).click();
  await expect(bo.getByText("Approved by")).toBeVisible();
  expect((await agent.decide({ capability: "vault.list" })).body.decision).toBe("allow");
});

test("one admin invites several people at once, and the other confirms one who has joined", async ({ browser }) => {
  await ada.goto(`${site.url}/people`);
  const rows = (await invite(ada, "dee@example.com\nEli <eli@example.com>")).split("\n").map((row) => row.split("\t"));
  expect(rows.map(([email]) => email)).toEqual(["dee@example.com", "eli@example.com"]);
  const invitee = await browser.newPage();
  await join(invitee, rows[0][1], {
    async confirm() {
      await expect(ada.getByRole("checkbox", { name: "dee@example.com" })).toBeDisabled();
      await bo.getByRole("link", { name: "Review" }).click();
      await bo.getByRole("checkbox", { name: "dee@example.com" }).check();
      await expectAccessible(bo);
      await bo.getByRole("button", { name: "Confirm 1 account" }).click();
      await expect(bo.getByText("Waiting for confirmation")).toHaveCount(0);
    },
  });
  await invitee.close();
});

test("an edit form that was open while the person changed saves nothing, even after a live refresh", async () => {
  await site.run(["user", "invite", "fay@example.com", "--role", "auditor", "--role", "reviewer"]);
  await ada.goto(`${site.url}/people`);
  await ada.getByRole("button", { name: "Edit: fay@example.com" }).click();
  await site.run(["user", "set", "fay@example.com", "--role", "reviewer"]);
  await expect(ada.locator("tr", { hasText: "fay@example.com" }).locator("td").nth(1)).toHaveText("reviewer");
  await confirm(ada, "Save");
  await expect(ada.getByRole("dialog").getByRole("alert")).toContainText("changed after you opened this form");
});

test("a new admin needs the proposer's link and the approver's code", async () => {
  await ada.goto(`${site.url}/people`);
  const link = await invite(ada, "cy@example.com", { role: "Admin" });
  await bo.getByRole("link", { name: "Review" }).click();
  await approve(bo).click();
  const code = await bo.getByTestId("sign-in-code").innerText();
  await expectAccessible(bo);
  await ada.goto(bo.url());
  await expect(ada.getByText("cy@example.com needs a code from bo@example.com")).toBeVisible();
  expect(await ada.content()).not.toContain(code);

  await ada.getByRole("button", { name: "Sign out" }).click();
  await expect(ada).toHaveURL(/login/);
  await join(ada, link, { code });
  await expect(ada.getByRole("link", { name: "People" })).toBeVisible();
});
