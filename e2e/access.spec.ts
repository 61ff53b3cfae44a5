import { ask, expect, expectAccessible, test } from "./fixtures";
import { PAGES } from "./surface-table";

const NAVIGATION = [
  "/approvals",
  "/overview",
  "/policy",
  "/catalog",
  "/audit",
  "/agents",
  "/connect",
  "/people",
  "/notifications",
  "/account",
];

for (const [role, home] of Object.entries({ admin: "/policy", reviewer: "/approvals", auditor: "/audit" })) {
  test(`the role ${role} is offered its own pages and no others`, async ({ visitAs, site }) => {
    // Without an agent, an admin starts on the set-up checklist.
    await site.addAgent();
    const { page } = await visitAs([role]);
    await page.goto("/");
    await expect(page).toHaveURL(new RegExp(`${home}$`));
    const links = page.getByRole("navigation", { name: "Main" }).getByRole("link");
    const offered = await links.evaluateAll((all) => all.map((link) => link.pathname));
    for (const path of NAVIGATION) expect(offered.includes(path), path).toBe(PAGES[path].includes(role));
  });
}

test("an auditor reads a request but cannot vote, and dead ends say why", async ({
  visitAs,
  agent,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 40[34]/);
  const { page } = await visitAs(["auditor"]);
  await page.goto(`/approvals/${(await ask(agent)).id}`);
  await expect(page.getByText("Only reviewers may approve or reject.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Approve" })).toHaveCount(0);
  for (const [path, name] of [
    ["/people", "You do not have access"],
    ["/approvals/apr_0", "Not found"],
    ["/nowhere", "Not found"],
  ]) {
    await page.goto(path);
    await expect(page.getByRole("heading", { name })).toBeVisible();
  }
  await expectAccessible(page);
});

test("the chosen theme is in the first bytes, and a phone has a menu", async ({ visitAs }) => {
  const { page } = await visitAs(["reviewer"]);
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("/approvals");
  await expect(page.getByTestId("live-status")).toHaveText("Live");
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("button", { name: "Use the dark theme" }).click();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(14, 15, 18)");
  expect(await (await page.request.get("/account")).text()).toContain('data-theme="dark"');
  await page.getByRole("link", { name: "Account" }).click();
  await expect(page.getByRole("heading", { name: "Account" })).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();
});
