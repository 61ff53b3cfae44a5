import { agentClient } from "../tests/support/agent";
import { expect, expectAccessible, test } from "./fixtures";
import { invite, join, takeLink } from "./people";

test("an invitation and a reset each work once, and the owner sees who reset them", async ({
  page,
  site,
  visitAs,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  const { page: admin, email: adminEmail } = await visitAs(["admin"]);
  // The site is shared, so the second-admin rule may be in force already. This makes sure of it.
  await site.addUser(["admin"]);
  await admin.goto("/people");
  const email = "invited@example.com";
  const confirm = () => site.run(["user", "confirm", email]);
  const invitation = await invite(admin, email);
  await expect(admin.getByRole("row", { name: email })).toContainText("Link not used yet");
  await expectAccessible(admin);
  await page.goto(invitation);
  await expectAccessible(page);
  await join(page, invitation, { confirm });
  await page.goto(invitation);
  await expect(page.getByRole("heading", { name: "This link does not work" })).toBeVisible();

  await admin.reload();
  await admin.getByRole("button", { name: `Reset password: ${email}` }).click();
  await admin.getByRole("dialog").getByRole("button", { name: "Reset password" }).click();
  const reset = await takeLink(admin);
  expect((await page.request.get("/live")).status()).toBe(401);
  await join(page, reset, { password: "another long password", confirm });
  await page.goto("/account");
  await expect(page.getByText(`${adminEmail} last reset it`)).toBeVisible();
});

test("rotating keeps the old key for the overlap, and each key shows its last use", async ({ site, visitAs }) => {
  const agent = await site.addAgent();
  const { page } = await visitAs(["admin"]);
  await page.goto("/agents");
  await page.getByRole("button", { name: `Rotate the keys of ${agent.name}` }).click();
  await page.getByLabel("The old keys stop").selectOption("In an hour");
  await page.getByLabel("The new key expires").selectOption("Never");
  await page.getByRole("button", { name: "Create key" }).click();
  const renewed = agentClient(site.url, await page.getByTestId("api-key").innerText());
  expect((await agent.decide({ capability: "fw.list" })).status).toBe(200);
  const keys = page.getByRole("list", { name: `Keys of ${agent.name}` }).getByRole("listitem");
  await expect(async () => {
    await page.reload();
    await expect(keys).toHaveText([/Expires.*Last used.*Ends soon/, /Never expires.*Never used/], { timeout: 1000 });
  }).toPass();
  expect((await renewed.decide({ capability: "fw.list" })).status).toBe(200);
  await expectAccessible(page);
});
