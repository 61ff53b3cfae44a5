import { readFileSync } from "node:fs";
import { expect, expectAccessible, signIn, test } from "./fixtures";
import { startSite } from "./site";

const CRM = `agent: crm
capabilities:
  - name: export/all
    description: <img src=x onerror=alert(1)> Exports everything.
    schema: { type: object, required: [format], properties: { format: { enum: [csv, pdf] } } }
`;

let site, admin;
test.beforeAll(async () => {
  site = await startSite();
  admin = await site.addUser(["admin"]);
});
test.afterAll(() => site.stop());
test.beforeEach(async ({ page }) => {
  await signIn(page, site.url, admin);
  await page.goto(`${site.url}/catalog`);
});

test("an admin imports a file, reads its schema, downloads it and removes it", async ({ page }) => {
  await page.getByRole("link", { name: "Import" }).click();
  await page.getByLabel("Or paste a file").fill(CRM.replace("- name", "- nam"));
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByText(/pasted text:3:5: /).first()).toBeVisible();

  await page.getByLabel("Or paste a file").clear();
  const upload = (buffer) => page.getByLabel("Files").setInputFiles({ name: "crm.yml", mimeType: "text/yaml", buffer });
  await upload(Buffer.from(`\ufeff${CRM}`, "utf16le"));
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByText("Cannot read crm.yml: The text is not valid UTF-8.")).toBeVisible();
  await upload(Buffer.from(`\ufeff${CRM.replaceAll("\n", "\r\n")}`));
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByText("A new namespace. Added: 1.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Import", exact: true }).click();

  await page.getByRole("link", { name: "crm.export/all" }).click();
  await expect(page.getByText("No rule names this capability")).toBeVisible();
  await expect(page.getByText("<img src=x onerror=alert(1)>")).toBeVisible();
  await expect(page.getByRole("row", { name: /format Required "csv" \| "pdf"/ })).toBeVisible();
  expect(JSON.parse(await page.getByTestId("schema").innerText()).required).toEqual(["format"]);
  await expectAccessible(page);

  await page.goBack();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download crm" }).click();
  expect(await site.importCatalog(readFileSync(await (await download).path(), "utf8"))).toContain("unchanged");
  await page.getByRole("button", { name: "Remove crm" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("link", { name: "crm.export/all" })).toBeHidden();
});

test("a capability that an agent tried is added in one step", async ({ page }) => {
  const agent = await site.addAgent();
  await agent.decide({ capability: "fw.flush" });
  await page.reload();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add fw.flush" }).click();
  await expect(page.getByRole("row", { name: /fw.flush.*Default block/ })).toBeVisible();
  await expect(page.getByText("Tried, but not in the catalog")).toBeHidden();
  expect((await agent.decide({ capability: "fw.flush" })).body.record.reason_codes).toEqual(["no_matching_rule"]);
});

test("thousands of capabilities are searched and paged, with the filter in the address", async ({ page }) => {
  const capabilities = Array.from({ length: 5000 }, (_, at) => ({ name: `tool_${at}`, description: `Number ${at}.` }));
  await page.getByRole("link", { name: "Import" }).click();
  const buffer = Buffer.from(JSON.stringify({ agent: "many", capabilities }));
  await page.getByLabel("Files").setInputFiles({ name: "many.json", mimeType: "application/json", buffer });
  await page.getByRole("button", { name: "Preview" }).click();
  const confirm = page.getByRole("button", { name: "Import", exact: true });
  await expect(confirm).toBeInViewport();
  await confirm.click();
  await page.getByLabel("Namespace", { exact: true }).selectOption("many");
  await expect(page.getByText("5,000 capabilities").first()).toBeVisible();
  await expect(page).toHaveURL(/namespace=many/);
  await page.getByRole("link", { name: "Next page" }).click();
  await expect(page.getByRole("link", { name: "many.tool_0", exact: true })).toBeHidden();
  await page.getByLabel("Search").pressSequentially("number 4321", { delay: 60 });
  await expect(page.getByText("1 capability", { exact: true })).toBeVisible();
  await page.reload();
  await expect(page.getByLabel("Search")).toHaveValue("number 4321");

  await page.getByRole("link", { name: "fw", exact: true }).click();
  await expect(page.getByLabel("Search")).toHaveValue("");
  await page.getByRole("link", { name: "fw.wipe" }).click();
  await expect(page.getByTestId("rule-id")).toHaveText(["never"]);
});

test("an import is refused if the catalog changes after its preview", async ({ page }) => {
  await page.goto(`${site.url}/catalog/import`);
  await page.getByLabel("Or paste a file").fill("agent: stale\ncapabilities: [{ name: mine }]");
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByText("Ready to import")).toBeVisible();
  await site.importCatalog("agent: stale\ncapabilities: [{ name: theirs }]");
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await expect(page.getByText("has changed since the preview")).toBeVisible();
  await page.goto(`${site.url}/catalog?namespace=stale`);
  await expect(page.getByRole("link", { name: "stale.theirs" })).toBeVisible();
});

test("the review page and the audit log show every digit of a 64-bit argument", async ({ page }) => {
  const agent = await site.addAgent();
  const body = '{"capability":"fw.ban","args":{"ip":"203.0.113.9","id":1234567890123456789}}';
  const headers = { authorization: `Bearer ${agent.apiKey}`, "countersign-large-integers": "exact" };
  const { approval } = await (await fetch(`${site.url}/api/v1/decisions`, { method: "POST", headers, body })).json();
  await page.context().clearCookies();
  await signIn(page, site.url, await site.addUser(["reviewer", "auditor"]));
  await page.goto(approval.url);
  await expect(page.getByText("1234567890123456789", { exact: true })).toBeVisible();
  await page.goto(`${site.url}/audit`);
  await expect(page.getByText("id: 1234567890123456789")).toBeVisible();
});
