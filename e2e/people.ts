import { expect, PASSWORD } from "./fixtures";

/** Reads the link from the open dialog, and closes it. */
export async function takeLink(page) {
  const link = await page.getByTestId("one-time-link").innerText();
  await page.getByRole("button", { name: "Done" }).click();
  return link;
}

export async function invite(page, email, { role = "Reviewer", groups = "" } = {}) {
  await page.getByRole("button", { name: "Invite" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Email").fill(email);
  await dialog.getByRole("checkbox", { name: role }).check();
  await dialog.getByLabel("Groups").fill(groups);
  await dialog.getByRole("button", { name: "Create link" }).click();
  return takeLink(page);
}

/** Give `confirm` if the account must wait for a confirmation. It is called once the page says so. */
export async function join(page, link, { password = PASSWORD, code = "", confirm = undefined } = {}) {
  await page.goto(link);
  for (const label of ["Password", "Type it again"]) await page.getByLabel(label).fill(password);
  if (code) await page.getByLabel("Code").fill(code);
  await page.getByRole("button", { name: "Save and sign in" }).click();
  if (confirm) {
    await expect(page.getByRole("heading", { name: "Your account waits for confirmation" })).toBeVisible();
    await confirm();
    await page.getByRole("link", { name: "Try again" }).click();
  }
  await expect(page.getByRole("button", { name: "Sign out" })).toBeVisible();
}
