import { POLICY } from "../tests/support/samples";
import { expect, expectAccessible } from "./fixtures";
import { test } from "./policy-page";

// One test, because starting a site and signing two admins in takes longer than any step.
test("two admins share the draft, and neither loses work", async ({ ownSite }) => {
  test.setTimeout(300_000);
  const site = await ownSite();
  const ada = await site.enter(["admin"]);
  await ada.open();
  await site.publish(`${POLICY}  - { id: urgent, match: { capability: fw.unruled }, effect: block }\n`);
  await ada.button("Duplicate reloads").click();
  await ada.saved();
  await ada.open();
  const bob = await site.enter(["admin"]);

  await test.step("a merge with a draft that undid a newer version is not based on that version", async () => {
    await ada.button("Merge version 2 in").click();
    await expect(ada.button("Move urgent")).toBeVisible();
    await ada.saved();
    await bob.open();
    await ada.button("Undo").click();
    await expect(ada.button("Move urgent")).toBeHidden();
    await ada.saved();
    await bob.setReason("reads", "From Bob.");
    await bob.button("Merge both").click();
    await expect(bob.dialog).toContainText("Removed 1 rule: urgent.");
    await bob.button("Merge as listed").click();
    await expect(bob.page.getByText("based on version 1, but version 2 is live")).toBeVisible();
    await bob.button("Merge version 2 in").click();
    await expect(bob.button("Move urgent")).toBeVisible();
    await bob.saved();
  });

  await test.step("an upload names the authors, and a later merge can keep their rules", async () => {
    await ada.open();
    await bob.upload(POLICY);
    await expect(bob.dialog).toContainText(`unpublished changes by ${ada.email} and you`);
    await expect(bob.dialog).toContainText("Removed 2 rules: reloads-copy and urgent.");
    await expectAccessible(bob.page);
    await bob.button("Replace the draft").click();
    await expect(bob.button("Move urgent")).toBeHidden();
    await bob.saved();
    await ada.setReason("bans", "From Ada.");
    await ada.button("Merge both").click();
    await expect(ada.dialog).toContainText("Removed 2 rules: reloads-copy and urgent. Changed 1 rule: reads.");
    await expect(ada.dialog.getByRole("listitem")).toHaveText([/reloads-copy/, /urgent/, /From Bob/]);
    await ada.button("Keep mine and merge").click();
    await ada.saved();
    expect(await ada.download()).toMatch(/From Bob\.[^]*reloads-copy[^]*From Ada\.[^]*urgent/);
  });

  await test.step("a discarded draft is restored from its revision", async () => {
    const source = await ada.download();
    await bob.open();
    await bob.button("Discard").click();
    await expect(bob.dialog).toContainText(ada.email);
    await bob.button("Discard draft").click();
    await expect(bob.page.getByTestId("save-status")).toHaveText("No unpublished changes");
    await ada.open("?view=revisions");
    await expect(ada.button("View or restore").first()).toBeVisible();
    await expectAccessible(ada.page);
    await ada.button("View or restore").first().click();
    await expect(ada.dialog.getByLabel("Text of the revision")).toHaveValue(source);
    await expect(ada.dialog).toContainText("Added 1 rule: reloads-copy.");
    await ada.button("Restore").click();
    await ada.saved();
    expect(await ada.download()).toBe(source);
  });

  await test.step("both save the same draft: the second sees a conflict, and no edit is lost", async () => {
    await bob.open();
    await ada.setReason("reloads", "From the first.");
    await ada.saved();
    await bob.setReason("never", "From the second.");
    const conflict = (editor) => editor.page.getByRole("alert").filter({ hasText: "Conflict" });
    await expect(conflict(bob)).toContainText(ada.email);
    await expect(bob.page.getByTestId("save-status")).toHaveText("Your edits are kept aside");
    await expectAccessible(bob.page);

    await bob.open();
    await bob.button("Merge both").click();
    await bob.saved();
    await bob.open();
    await expect(conflict(bob)).toBeHidden();
    expect(await bob.download()).toMatch(/From the first\.[^]*From the second\./);

    await ada.setReason("never", "The first disagrees.");
    await ada.button("Merge both").click();
    await expect(ada.page.getByLabel("Policy file", { exact: true })).toContainText(
      /<<<<<<<.*The first disagrees.*=======.*From the second/,
    );
    await expect(ada.page.getByText("Rules to look at: never.")).toBeVisible();
    await expect(ada.page.getByRole("list", { name: "Errors" })).toBeVisible();
    await ada.saved();

    await bob.button("Delete brief").click();
    await bob.button("Discard mine").click();
    await bob.button("Discard my edits").click();
    await bob.saved();
    await bob.upload((await bob.download()).replace(/<{7}[^]*={7}\n|>{7}.*\n/g, ""));
    await bob.button("Replace the draft").click();
    await bob.button("Review and publish").click();
    await bob.button("Send for approval").click();
    await expect(bob.page).toHaveURL(/\/policy\/changes\/\w+/);
  });
});

test("a first admin starts from a starter, and an auditor's role brings arguments from history", async ({
  ownSite,
}) => {
  test.slow();
  const site = await ownSite({ empty: true });
  const editor = await site.enter(["admin", "auditor"]);
  const { page, button } = editor;
  await page.goto("/policy");
  await expectAccessible(page);
  await page.getByRole("button", { name: /Use this starter: .*refund/i }).click();
  await button("Review and publish").click();
  await button("Publish").click();
  await expect(page.getByText("Version 1 is live.")).toBeVisible();
  await expect(page.getByText("Start from a tested policy")).toBeHidden();

  await (await site.addAgent()).decide({ capability: "other.thing", args: { ticket: "T-7" } });
  await editor.open("?view=try");
  await button("Pick from history").click();
  await page.getByRole("button", { name: /T-7/ }).click();
  await expect(page.getByLabel("Arguments")).toHaveValue(/"ticket": "T-7"/);
  await expect(page.getByTestId("verdict")).toContainText("unknown_capability");
});

test("an edit made while the server is away is saved when it returns", async ({ editor, site, expectedErrors }) => {
  expectedErrors.push(/Failed to load resource/);
  const lastTab = editor.page.getByRole("link", { name: "Review" });
  const place = await lastTab.boundingBox();
  await site.restart(async () => {
    await editor.button("Delete reads").click();
    await expect(editor.page.getByText("The draft is not saved")).toBeVisible();
    expect(await lastTab.boundingBox()).toEqual(place);
    // A trial click fails on what is covered.
    for (const text of ["The draft is not saved", "Live connection lost"])
      await editor.page.getByText(text).click({ trial: true });
  });
  await expect(editor.page.getByTestId("save-status")).toHaveText("Draft saved", { timeout: 15_000 });
  await editor.open();
  await expect(editor.ids.first()).toHaveText("reloads");
});

test("on a phone, typing an error into the file moves nothing", async ({ editor }) => {
  const { page } = editor;
  await page.setViewportSize({ width: 390, height: 844 });
  await editor.button("Delete reads").click();
  await editor.saved();
  await editor.open("?view=yaml");
  await page.getByLabel("Policy file", { exact: true }).focus();
  const placeOfLastTab = () =>
    page.getByRole("link", { name: "Review" }).evaluate((tab) => [tab.offsetLeft, tab.offsetTop]);
  const place = await placeOfLastTab();
  await page.keyboard.type("[}");
  await expect(page.getByRole("list", { name: "Errors" })).toBeVisible();
  expect(await placeOfLastTab()).toEqual(place);
});
