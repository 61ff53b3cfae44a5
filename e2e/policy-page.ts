import { readFileSync } from "node:fs";
import { expect, signIn, siteFixture, test as base } from "./fixtures";
import { startSite } from "./site";
import { POLICY } from "../tests/support/samples";

const PAYMENTS = `
agent: pay
capabilities:
  - name: refund
    required_args: [amount]
    schema:
      type: object
      properties:
        amount: { type: number }
        currency: { enum: [EUR, USD] }
        customer: { type: object, properties: { country: { type: string } } }
`;

function editorOn(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  return {
    page,
    button,
    dialog,
    ids: page.getByTestId("rule-id"),
    row: (id) => page.getByRole("listitem").filter({ has: button(`Move ${id}`) }),
    show: (view) =>
      page.getByRole("navigation", { name: "Views of the draft" }).getByRole("link", { name: view }).click(),
    saved: () => expect(page.getByTestId("save-status")).toHaveText("Draft saved"),
    upload: (text) =>
      page
        .locator("input[type=file]")
        .setInputFiles({ name: "rules.yml", mimeType: "text/plain", buffer: Buffer.from(text) }),
    async open(query = "") {
      await page.goto(`/policy/edit${query}`);
      await expect(page.getByRole("link", { name: /^Findings \d/, includeHidden: true })).toBeAttached({
        timeout: 30_000,
      });
    },
    async download() {
      const [file] = await Promise.all([page.waitForEvent("download"), button("Download the draft").click()]);
      return readFileSync(await file.path(), "utf8");
    },
    async setReason(id, reason) {
      await button(`Edit ${id}`).click();
      await dialog.getByLabel("Reason", { exact: true }).fill(reason);
      await button("Apply to draft").click();
    },
  };
}

/** A site of its own, because publishing waits for a second admin as soon as there is one. */
export const test = base.extend({
  site: siteFixture((site) => site.importCatalog(PAYMENTS)),

  /** The one admin, in the editor, with the sample policy live and no draft. */
  editor: async ({ site, visitAs }, provide) => {
    await site.publish(POLICY);
    const editor = editorOn((await visitAs(["admin"])).page);
    await editor.page.goto("/policy/edit");
    await expect(editor.page.getByText("Reading the rules…")).toBeHidden({ timeout: 30_000 });
    if (await editor.button("Discard").isEnabled()) {
      await editor.button("Discard").click();
      await editor.button("Discard draft").click();
      await expect(editor.page.getByTestId("save-status")).toHaveText("No unpublished changes");
    }
    await editor.open();
    await provide(editor);
  },

  /** `await ownSite(options)` starts a site for this test alone; its `enter(roles)` signs a new person in. */
  ownSite: async ({ browser, watchErrors }, provide) => {
    const endings = [];
    await provide(async (options) => {
      const site = await startSite(options);
      endings.push(() => site.stop());
      async function enter(roles) {
        const context = watchErrors(await browser.newContext({ baseURL: site.url }));
        endings.unshift(() => context.close());
        const [page, email] = [await context.newPage(), await site.addUser(roles)];
        await signIn(page, site.url, email);
        return { email, ...editorOn(page) };
      }
      return { ...site, enter };
    });
    for (const end of endings) await end();
  },
});
