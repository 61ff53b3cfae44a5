import { Webhook } from "standardwebhooks";
import { SMTP_LOGIN, startMailServer, startReceiver } from "../tests/support/receivers";
import { ask, expect, expectAccessible, test } from "./fixtures";

async function fillIn(page, channel, fields) {
  await page.getByRole("button", { name: "Add destination" }).click();
  await page.getByLabel("Channel").selectOption(channel);
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(String(value));
}

test("an admin adds, tests, edits and removes destinations, and no secret comes back", async ({
  site,
  visitAs,
  agent,
}) => {
  const [receiver, mail] = [await startReceiver(), await startMailServer()];
  const { page } = await visitAs(["admin"]);
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  const card = (name) => page.locator("section").filter({ has: page.getByRole("heading", { name, exact: true }) });
  await page.goto("/notifications");

  await fillIn(page, "webhook", { Name: "pager", URL: "ftp://127.0.0.1/" });
  const secret = await page.getByLabel("Signing secret").inputValue();
  await button("Save").click();
  await expect(page.getByText("must be one https:// or http:// address")).toBeVisible();
  await page.getByLabel("URL").fill(receiver.url);
  await button("Save").click();
  await button("Send a test", card("pager")).click();
  await expect(page.getByText("The test was delivered")).toBeVisible();

  const { host, port, from } = mail.settings;
  const login = { "User name": SMTP_LOGIN.username, Password: SMTP_LOGIN.password };
  await fillIn(page, "email", {
    Name: "inbox",
    To: "a@example.com; b@example.com,",
    From: from,
    "SMTP host": host,
    Port: port,
    ...login,
  });
  await page.getByLabel("Encryption").selectOption("none");
  await button("Save").click();
  await button("Send a test", card("inbox")).click();
  await expect.poll(() => mail.mails[0]?.recipients).toEqual(["a@example.com", "b@example.com"]);

  await button("Edit", card("inbox")).click();
  await page.getByLabel("Authentication").selectOption("oauth");
  await page.getByLabel("Token endpoint").fill(`${site.url}/token`);
  await page.getByLabel("Client ID").fill("client-1");
  await page.getByLabel("Client secret").fill("a client secret");
  await expectAccessible(page);
  await button("Save").click();
  await expect(card("inbox")).toContainText("with OAuth");
  await button("Edit", card("inbox")).click();
  await expect(page.getByLabel("Client ID")).toHaveValue("client-1");
  await expect(page.getByLabel("Client secret")).toHaveValue("");
  await button("Cancel").click();

  await button("Edit", card("pager")).click();
  await page.getByLabel("Groups").fill("network");
  await button("Save").click();
  await expect(card("pager")).toContainText("network");
  const { id } = await ask(agent);
  await expect.poll(() => receiver.posts.length).toBe(2);
  expect(new Webhook(secret).verify(receiver.posts[1].body, receiver.posts[1].headers).data.approval_id).toBe(id);
  await agent.cancel(id);

  const source = await (await page.reload()).text();
  for (const hidden of [secret, "secret-path", SMTP_LOGIN.password, "a client secret"])
    expect(source).not.toContain(hidden);
  await expect(page.getByRole("row", { name: "Approval needed: fw.ban to pager" })).toContainText("Delivered");
  await button("Pause", card("inbox")).click();
  await expect(card("inbox")).toContainText("Paused");
  await expectAccessible(page);

  for (const name of ["pager", "inbox"]) {
    await button("Remove", card(name)).click();
    await button("Remove", page.getByRole("dialog")).click();
    await expect(card(name)).toHaveCount(0);
  }
  receiver.stop();
  mail.stop();
});

test("hidden tabs notify once between them, and carry on when one closes", async ({ visitAs, agent }) => {
  const { page } = await visitAs(["reviewer"]);
  const context = page.context();
  const shown = [];
  await context.exposeFunction("recordNotification", (text) => shown.push(text));
  // A headless browser has no notifications to read and no tabs to hide.
  await context.addInitScript(() => {
    Object.defineProperty(document, "hidden", { value: true });
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title, { body }) {
        window.recordNotification(`${title}\n${body}`);
      }
    };
  });
  await page.goto("/account");
  const isListening = page.waitForRequest(/news\?cursor=\d/);
  await page.getByRole("button", { name: "Turn on" }).click();
  await isListening;
  const other = await context.newPage();
  await other.goto("/account");
  await expect(other.getByRole("button", { name: "Turn off" })).toBeVisible();

  const approvals = [await ask(agent)];
  await expect.poll(() => shown.slice(1)).toEqual([expect.stringMatching(/^Approval needed: fw.ban\nAgent: /)]);
  approvals.push(await ask(agent), await ask(agent));
  await page.close();
  await expect.poll(() => shown.slice(2)).toEqual([expect.stringMatching(/^2 requests need approval/)]);
  expect(shown.join()).not.toContain("203.0.113.9");

  await other.getByRole("button", { name: "Turn off" }).click();
  await expect.poll(() => other.evaluate(async () => (await navigator.locks.query()).held)).toEqual([]);
  for (const { id } of approvals) await agent.cancel(id);
});
