import { agentClient } from "../tests/support/agent";
import { CATALOG, POLICY } from "../tests/support/samples";
import { expect, expectAccessible, PASSWORD, test } from "./fixtures";
import { invite, join } from "./people";
import { startSite } from "./site";

let site;
test.beforeEach(async () => (site = await startSite({ empty: true })));
test.afterEach(() => site.stop());
test.use({ baseURL: undefined });

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

test("the first admin sets up, connects an agent and manages people @postgres", async ({ page, browser }) => {
  const dialog = page.getByRole("dialog");
  const go = (name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();

  await test.step("the set-up link works once", async () => {
    await page.goto(site.url);
    await expect(page.getByText("There are no accounts yet")).toBeVisible();
    await page.goto(site.setupLink);
    await page.getByLabel("Email").fill("first@example.com");
    for (const label of ["Password", "Type it again"]) await page.getByLabel(label).fill(PASSWORD);
    await button(page, "Create account").click();
    await expect(page.getByRole("heading", { name: "Get started" })).toBeVisible();
    await expectAccessible(page);
    expect(await (await fetch(site.setupLink)).text()).toContain("This link does not work");
    await site.importCatalog(CATALOG);
    await site.publish(POLICY);
    await go("Account");
    await expect(page).toHaveURL(/account$/);
    await go("Get started");
    await expect(page.getByText("Done", { exact: true })).toHaveCount(2);
  });

  await test.step("a key is shown once and works until it is revoked", async () => {
    async function takeKey() {
      await button(dialog, "Create key").click();
      const key = await page.getByTestId("api-key").textContent();
      await button(dialog, "Done").click();
      return {
        id: key.split("_")[1],
        key,
        status: async () => (await agentClient(site.url, key).decide({ capability: "fw.list" })).status,
      };
    }
    await page.getByRole("link", { name: "Add an agent" }).click();
    await expect(page.getByRole("heading", { name: "Connect an agent" })).toBeVisible();
    await page.getByRole("link", { name: "Agents" }).click();
    await button(page, "Add agent").click();
    await dialog.getByLabel("Name").fill("two words");
    await button(dialog, "Create key").click();
    await expect(dialog.getByRole("alert")).toContainText("letters, digits");
    await expect(dialog.getByLabel("Name")).toHaveValue("two words");
    await dialog.getByLabel("Name").fill("warden");
    const old = await takeKey();
    await expect(page.getByRole("link", { name: "Get started" })).toHaveCount(0);
    await button(page, "Add key for warden").click();
    const current = await takeKey();
    expect(await (await page.request.get(page.url())).text()).not.toContain(old.key);
    await expectAccessible(page);

    await button(page, `Revoke key ${old.id}`).click();
    await button(dialog, "Revoke").click();
    await expect(dialog).toHaveCount(0);
    expect([await old.status(), await current.status()]).toEqual([401, 200]);
    await button(page, "Revoke agent warden").click();
    await button(dialog, "Revoke").click();
    await expect(dialog).toHaveCount(0);
    expect(await current.status()).toBe(401);
  });

  await test.step("the last admin stays", async () => {
    await go("People");
    await button(page, "Edit: first@example.com").click();
    await dialog.getByLabel("Admin").uncheck();
    await button(dialog, "Save").click();
    await expect(dialog.getByRole("alert")).toContainText("is the last admin");
    await expect(dialog.getByLabel("Admin")).not.toBeChecked();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await expect(button(page, "Edit: first@example.com")).toBeFocused();
    await button(page, "Disable: first@example.com").click();
    await button(dialog, "Disable").click();
    await expect(dialog.getByRole("alert")).toContainText("is the last admin");
    await button(dialog, "Cancel").click();
  });

  await test.step("roles and ended sessions apply at once", async () => {
    const link = await invite(page, "second@example.com", { groups: "network, oncall" });
    await expect(page.getByRole("row", { name: "second@example.com" })).toContainText("oncall");
    const second = await browser.newPage();
    await join(second, link);
    const status = async () => (await second.request.get(`${site.url}/people`, { maxRedirects: 0 })).status();
    expect(await status()).toBe(403);

    await button(page, "Edit: second@example.com").click();
    await dialog.getByLabel("Admin").check();
    await button(dialog, "Save").click();
    await expect(dialog).toHaveCount(0);
    expect(await status()).toBe(200);
    await button(page, "End sessions: second@example.com").click();
    await button(dialog, "End sessions").click();
    await expect(dialog).toHaveCount(0);
    expect(await status()).toBe(307);
    await second.close();

    await go("Account");
    await expect(page.getByText("This session")).toBeVisible();
    await expectAccessible(page);
  });
});
