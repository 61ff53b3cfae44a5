import { expect, expectAccessible, test } from "./fixtures";

test("an admin limits an agent, finds that in the log, and lifts the limit", async ({ site, visitAs }) => {
  const agent = await site.addAgent();
  const status = async () => (await agent.decide({ capability: "fw.list" })).status;
  const { page } = await visitAs(["admin"]);
  const open = () => page.getByRole("button", { name: `Rate limit of ${agent.name}`, exact: true }).click();
  const save = () => page.getByRole("button", { name: "Save" }).click();

  await page.goto("/agents");
  await open();
  await page.getByLabel("Requests", { exact: true }).fill("1");
  await page.getByLabel("Per", { exact: true }).selectOption("hour");
  await save();
  await expect(page.getByText("Limited to 1 request per hour")).toBeVisible();
  await expectAccessible(page);
  expect([await status(), await status()]).toEqual([200, 429]);

  await open();
  await expect(page.getByLabel("Per", { exact: true })).toHaveValue("hour");
  await page.getByLabel("Requests", { exact: true }).clear();
  await save();
  await expect(page.getByText("Limited to")).toBeHidden();
  expect(await status()).toBe(200);

  await page.goto("/audit");
  await expect(page.getByText(`limited agent ${agent.name} to 1 request per hour`)).toBeVisible();
});
