import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { agentClient } from "../tests/support/agent";
import { expect, expectAccessible, test } from "./fixtures";

test("an admin makes a key, copies the code and sees the first request arrive", async ({ visitAs, site, agent }) => {
  const { page } = await visitAs(["admin"]);
  await page.goto("/connect");
  await page.getByLabel("Name").fill("newcomer");
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByText("Waiting for the first request from newcomer")).toBeVisible();
  const settings = await page.getByTestId("settings").innerText();
  const env = Object.fromEntries(settings.split("\n").map((line) => line.replace("export ", "").split("=")));
  expect(env.COUNTERSIGN_URL).toBe(site.url);

  await page.getByRole("link", { name: "TypeScript" }).click();
  await expect(page.getByTestId("snippet-code")).toContainText("countersign/sdk");
  await expect(page.getByTestId("settings")).toContainText(env.COUNTERSIGN_API_KEY);
  await agent.decide({ capability: "fw.reload" });
  const code = await page.getByTestId("snippet-code").innerText();
  await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", code], { env });

  await expect(page.getByText("newcomer is connected")).toBeVisible();
  const rows = page.getByRole("group", { name: "Latest requests" }).locator("tbody tr");
  await expect(rows).toHaveText([/fw\.list.*Allow/]);
  await agentClient(site.url, env.COUNTERSIGN_API_KEY).decide({ capability: "mail.send" });
  await expect(rows).toHaveText([/mail\.send.*Block/, /fw\.list/]);
  await expect(page.getByText("The catalog does not list that tool.")).toBeVisible();
  await expectAccessible(page);

  await page.reload();
  await expect(rows).toHaveCount(2);
  expect(page.url() + (await page.content())).not.toContain(env.COUNTERSIGN_API_KEY);
});

test("an existing agent can be watched and given another key, by an admin only", async ({ visitAs, site }) => {
  const { name } = await site.addAgent();
  const { page } = await visitAs(["admin"]);
  await page.goto("/connect");
  await page.getByRole("combobox", { name: "Agent" }).selectOption(name);
  await expect(page.getByText(`Waiting for the first request from ${name}`)).toBeVisible();
  await page.getByRole("button", { name: "Create key" }).click();
  const key = /cs_\S+/.exec(await page.getByTestId("settings").innerText())[0];
  await agentClient(site.url, key).decide({ capability: "fw.unruled" });
  await expect(page.getByText("No rule covers that tool.")).toBeVisible();

  const reviewer = await visitAs(["reviewer"]);
  expect((await reviewer.page.request.get(`/connect/requests?agent=${name}`)).status()).toBe(403);
});

test("anyone can read the API reference", async ({ page }) => {
  await page.goto("/reference");
  await expect(page.getByText("/api/v1/approvals/{id}/consume")).toBeVisible();
  await page.getByRole("link", { name: "Approval", exact: true }).first().click();
  const fields = page.getByRole("group", { name: "Fields of Approval" });
  await expect(fields).toBeInViewport();
  await expect(fields.getByRole("row", { name: /reviews\[\]\.reason/ })).toContainText("string | null");
  await expectAccessible(page);
  const href = await page.getByRole("link", { name: "OpenAPI 3.1 document" }).getAttribute("href");
  expect((await (await page.request.get(href)).json()).openapi).toBe("3.1.0");
});
