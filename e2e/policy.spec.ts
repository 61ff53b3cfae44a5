import { POLICY } from "../tests/support/samples";
import { expect, expectAccessible } from "./fixtures";
import { test } from "./policy-page";

const SAMPLE_IDS = ["reads", "reloads", "bans", "brief", "ports", "never"];

test("a reviewer reads and searches the live rules, with their hits, and cannot edit", async ({ visitAs, agent }) => {
  await agent.decide({ capability: "fw.wipe" });
  const { page } = await visitAs(["reviewer"]);
  await page.goto("/policy");
  await expect(page.getByTestId("rule-id")).toHaveText(SAMPLE_IDS);
  await expect(page.getByRole("listitem").filter({ hasText: "Block fw.wipe." })).toContainText("1 hit");
  await expectAccessible(page);
  await page.getByLabel("Search rules").fill("lock people");
  await expect(page.getByTestId("rule-id")).toHaveText(["bans"]);
  await expect(page.getByText("Block everything else.")).toBeVisible();
  await expect(page.getByRole("link", { name: /Edit/ })).toHaveCount(0);
  expect((await page.request.get("/policy/edit")).status()).toBe(403);
  expect((await page.request.post("/policy/edit/arguments", { data: [] })).status()).toBe(403);
});

test("an admin writes rules in the wrong order, is warned, fixes it, backtests and publishes @postgres", async ({
  editor,
  agent,
}) => {
  const { page, button, dialog } = editor;
  const refund = async (amount) => (await agent.decide({ capability: "pay.refund", args: { amount } })).body.decision;
  expect([await refund(20), await refund(5000)]).toEqual(["block", "block"]);

  await button("Add rule").click();
  await dialog.getByLabel("Capability").fill("pay.refund");
  await dialog.getByLabel("Effect").selectOption("allow");
  await dialog.getByLabel("Rule id").fill("refunds");
  await button("Add to draft").click();

  await button("Add rule").click();
  await dialog.getByLabel("Capability").fill("pay.*");
  await button("Test an argument").click();
  await expect(dialog.locator("datalist option[value='customer.country']")).toBeAttached();
  await page.keyboard.type("amount");
  await dialog.getByLabel("Test", { exact: true }).selectOption("gt");
  await dialog.getByLabel("Value", { exact: true }).fill("1,000");
  await dialog.getByLabel("Rule id").fill("large");
  await button("Add to draft").click();
  await expect(dialog.getByRole("alert")).toContainText("must be a plain number");
  await expectAccessible(page);
  await dialog.getByLabel("Value", { exact: true }).fill("“1000”");
  await expect(dialog.getByRole("alert")).toContainText("starts with a curly quote");
  await dialog.getByLabel("Value", { exact: true }).fill(' "1000" ');
  await expect(page.getByTestId("rule-sentence")).toHaveText(
    "Require approval for anything matching pay.* when amount is greater than 1000.",
  );
  await button("Add to draft").click();

  await expect(editor.row("large")).toContainText("Shadowed");
  await expectAccessible(page);
  await button("Review and publish").click();
  await expect(page.getByLabel("I accept 1 finding")).not.toBeChecked();
  await expect(button("Publish")).toBeDisabled();
  await page.getByRole("group", { name: "Findings" }).getByRole("button", { name: "Show rule 8" }).click();
  await expect(button("Move large")).toBeFocused();
  await page.keyboard.press("ArrowUp");
  await expect(editor.ids).toHaveText([...SAMPLE_IDS, "large", "refunds"]);
  await expect(page.locator("[data-finding]")).toHaveCount(0);

  await button("Review and publish").click();
  await expect(page.getByRole("group", { name: "Rule changes" }).getByText("Added")).toHaveCount(2);
  await expect(page.getByRole("group", { name: "Examples" }).getByText("Looser").first()).toBeVisible();
  await button("Run backtest").click();
  await expect(page.locator("section").filter({ hasText: "Replays logged decisions" })).toContainText("pay.refund");
  await expectAccessible(page);
  await page.getByLabel("Note").fill("Open small refunds.");
  expect(await refund(20)).toBe("block");
  await button("Publish").click();
  await expect(page.getByText(/^Version \d+ is live/)).toBeVisible();
  await expect(page.getByText("unpublished changes")).toBeHidden();
  expect([await refund(20), await refund(5000)]).toEqual(["allow", "require_approval"]);
});

test("a shadowed restriction is published only once it is accepted", async ({ editor, agent }) => {
  const { page, button } = editor;
  await editor.upload(
    POLICY.replace("rules:", "rules:\n  - { id: all, match: { capability: fw.wipe }, effect: allow }"),
  );
  await expect(button("Move above rule 1")).toBeEnabled();
  await editor.show("Findings");
  await expect(page.locator("[data-finding=shadowed_rule]")).toBeVisible();
  await editor.show("Review");
  await page.getByLabel("I accept 1 finding").check();
  await button("Publish").click();
  await expect(page.getByText(/^Version \d+ is live/)).toBeVisible();
  expect((await agent.decide({ capability: "fw.wipe" })).body.decision).toBe("allow");
});

test("the findings fix an order, name missing reviewers and offer what has no rule", async ({ editor }) => {
  const { page, button, dialog } = editor;
  await editor.upload(`${POLICY}  - { id: late, match: { capability: fw.list }, effect: block }\n`);
  await editor.show("Review");
  await expect(button("Move above rule 1")).toBeInViewport();
  await editor.show("Findings");
  await expect(page.getByText("Rule 1: Allow fw.list.")).toBeVisible();
  await expect(page.getByRole("group", { name: "Missing reviewers" })).toContainText('in the group "network"');
  await button("Move above rule 1").click();
  await expect(editor.ids).toHaveText(["late", ...SAMPLE_IDS]);

  await editor.show("Findings");
  await expect(page.getByRole("group", { name: "without a rule" }).getByRole("listitem")).toHaveText([
    "fw.unruled",
    "pay.refund",
  ]);
  await button("Add a rule for fw.unruled").click();
  await dialog.getByLabel("Groups").fill("nobody");
  await expect(dialog).toContainText('No reviewer is in the group "nobody".');
  await button("Test an argument").click();
  await page.keyboard.type("port");
  await dialog.getByLabel("Test", { exact: true }).selectOption("in");
  await dialog.getByLabel("Values, one on each line").fill("22, 3389");
  await button("Add to draft").click();
  await expect(dialog).toContainText("Give each value a line of its own");
  await button("Split at the commas").click();
  await button("Add to draft").click();
  await expect(page.getByRole("listitem").filter({ hasText: "fw.unruled" })).toContainText('"22" or "3389"');
});

test("the rule form catches slips, and Try it explains a test that cannot be evaluated", async ({ editor }) => {
  const { page, button, dialog } = editor;
  await button("Add rule").click();
  await dialog.getByLabel("Capability").fill("fw.unruled");
  await dialog.getByLabel("Agent", { exact: true }).fill("nobody");
  await expect(dialog).toContainText("Matches no agent");
  await button("Test an argument").click();
  await page.keyboard.type("port ");
  await button("Add to draft").click();
  await expect(dialog.getByRole("alert")).toContainText("The value is empty");
  await dialog.getByLabel("Value", { exact: true }).fill("22, 3389");
  await dialog.getByLabel("Let the agent's owner approve").check();
  await button("Make it a list").click();
  await button("Add to draft").click();
  await expect(page.locator("[data-finding=unknown_agent]")).toBeVisible();
  const source = await editor.download();
  expect(source).toMatch(/port: .*op: in, value: \[ ?22, 3389 ?\][^]*allow_requester: true/);

  await editor.upload(`${source.replace("nobody", '"*"')}  - { match: { capability: fw.unruled }, effect: allow }\n`);
  await button("Replace the draft").click();
  await editor.show("Try it");
  await page.getByLabel("Capability").fill("fw.unruled");
  await page.getByLabel("Arguments").fill('{"port": [22]}');
  await expect(page.getByTestId("verdict")).toContainText("unevaluable_test");
  await expect(page.getByText("Neither case blocks the request")).toBeVisible();
  await editor.saved();
});

test("rules are dragged, moved by key, duplicated, disabled and deleted, and each step is undone", async ({
  editor,
}) => {
  const { page, button, ids } = editor;
  await button("Move reads").hover();
  await page.mouse.down();
  await editor.row("bans").hover();
  await page.mouse.up();
  await expect(ids).toHaveText(["reloads", "bans", "reads", "brief", "ports", "never"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(ids).toHaveText(["reloads", "bans", "brief", "ports", "reads", "never"]);
  await page.keyboard.press("Home");
  await button("Duplicate bans").click();
  await button("Disable bans-copy").click();
  await expect(editor.row("bans-copy")).toContainText("Disabled");
  await button("Delete reloads").click();
  await expect(button("Move bans")).toBeFocused();
  await editor.saved();
  const edited = ["reads", "bans", "bans-copy", "brief", "ports", "never"];

  for (let step = 0; step < 7; step++) await page.keyboard.press("Control+z");
  await expect(page.getByTestId("save-status")).toHaveText("No unpublished changes");
  for (let step = 0; step < 7; step++) await button("Redo").click();
  await editor.saved();
  await page.getByRole("main").getByRole("link", { name: "Policy", exact: true }).click();
  await expect(page.getByText("A draft has unpublished changes")).toBeVisible();
  await page.goBack();
  await expect(ids).toHaveText(edited);
  await page.reload();
  await expect(ids).toHaveText(edited);

  await test.step("a double click acts once, and a deletion offers Undo", async () => {
    await button("Delete brief").dblclick();
    await expect(page.getByText("Deleted rule brief.")).toBeVisible();
    await expect(ids).toHaveText(["reads", "bans", "bans-copy", "ports", "never"]);
    await button("Undo the deletion").dblclick();
    await button("Duplicate reads").dblclick();
    await expect(ids).toHaveText(edited.toSpliced(1, 0, "reads-copy"));
    await expect(page.getByText("Deleted rule brief.")).toBeHidden();
    await editor.saved();
  });
});

test("the YAML view places errors, and comments survive the forms", async ({ editor }) => {
  const { page, button } = editor;
  const file =
    "# Ours\nrules:\n  # Harmless\n  - id: reads\n    match: { capability: fw.list } # just this\n    effect: alow\n";
  await editor.upload(`\uFEFF${file.replaceAll("\n", "\r\n")}`);
  await button("Fix in the YAML view").click();
  await expect(page.locator(".cm-lintRange-error")).toHaveText("alow");
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Line 6: .*Did you mean "allow"/ }).click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("ll");
  await page.keyboard.press("Control+z");
  await expect(page.getByLabel("Policy file", { exact: true })).toContainText("effect: alow");
  await page.keyboard.type("l");
  await expect(page.getByRole("list", { name: "Errors" })).toBeHidden();
  await editor.show("Rules");
  await editor.setReason("reads", "Safe: really.");
  expect(await editor.download()).toBe(`${file.replace("alow", "allow")}    reason: "Safe: really."\n`);

  await editor.upload(Buffer.from(`\uFEFF${file}`, "utf16le"));
  await expect(page.getByText(/rules.yml could not be read.*UTF-8/)).toBeVisible();
  await expect(editor.ids).toHaveText(["reads"]);
});

test("a request is tried, explained and saved as a test that then guards the publish", async ({ editor, agent }) => {
  const { page, button, dialog } = editor;
  await agent.decide({ capability: "fw.ban", args: { ip: "203.0.113.77" } });
  await editor.show("Try it");
  await page.getByLabel("Capability").fill("pay.refund");
  await page.getByLabel("Arguments").fill('{"amount": 5, "currency": "GBP"}');
  await expect(page.getByTestId("verdict")).toContainText("invalid_arguments");

  await button("Pick from history").click();
  await dialog
    .getByRole("button", { name: /^fw.ban / })
    .first()
    .click();
  await expect(page.getByLabel("Agent")).toHaveValue(agent.name);
  await expect(page.getByLabel("Arguments")).toHaveValue("");
  await page.getByLabel("Arguments").fill('{"ip": "192.0.2.1"}');
  await expect(page.getByTestId("verdict")).toContainText("Rule 3, bans");
  await expect(page.getByRole("group", { name: "Earlier rules" }).getByRole("listitem")).toHaveText([
    /fw.list/,
    /fw.reload/,
  ]);
  await expectAccessible(page);
  await button("Save as a test case").click();
  await dialog.getByLabel("Name").fill("Bans need a person");
  await button("Save test").click();
  await editor.show("Tests");
  await expect(page.getByText("1 of 1 test passed.")).toBeVisible();

  await editor.show("Rules");
  await button("Disable bans").click();
  await editor.show("Review");
  await expect(page.getByText("Every saved test must pass first.")).toBeVisible();
  await expect(button("Publish")).toBeDisabled();
});

test("links open one rule, a new rule and an old version", async ({ editor, site }) => {
  const { page, button, dialog } = editor;
  await editor.open("?rule=ports");
  await expect(dialog.getByLabel("People who must approve")).toHaveValue("2");
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/\/policy\/edit$/);
  await editor.setReason("ports", "Only this.");
  await editor.show("Review");
  await expect(page.getByRole("group", { name: "Rule changes" }).locator("ins, del")).toHaveText([/Only this/]);
  await editor.saved();
  await editor.open("?rule=gone");
  await expect(page.getByText('no rule with the id "gone"')).toBeVisible();
  await editor.open("?capability=fw.unruled");
  await expect(dialog.getByLabel("Capability")).toHaveValue("fw.unruled");

  await site.publish("rules: []");
  await editor.open("?version=1");
  await button("Load into the draft").click();
  await button("Publish").click();
  await expect(page.getByText(/^Version \d+ is live/)).toBeVisible();
  await expect(editor.ids).toHaveText(SAMPLE_IDS);
});

test("a rule opens at once after the form that a link opened is closed", async ({ editor }) => {
  const { button, dialog } = editor;
  await editor.open("?rule=ports");
  await expect(dialog).toBeVisible();
  await button("Edit reads").evaluate((edit) => {
    const form = document.querySelector("dialog[open]");
    form.addEventListener("close", () => edit.click());
    form.close();
  });
  await expect(dialog.getByLabel("Capability")).toHaveValue("fw.list");
});

test("a draft whose version is no longer live says so, and takes the newer changes in", async ({ editor, site }) => {
  const { page, button } = editor;
  await editor.setReason("reads", "Mine.");
  await editor.saved();
  await site.publish(POLICY.replace("Never wipe.", "Theirs."));
  await editor.open("?view=review");
  await expect(page.getByText(/based on version \d+, but version \d+ is live/)).toBeVisible();
  await expect(button("Publish")).toBeDisabled();
  await page.getByRole("button", { name: /^Merge version/ }).click();
  await expect(button("Publish")).toBeEnabled();
  expect(await editor.download()).toMatch(/Mine\.[^]*Theirs\./);
});

test("5,000 rules draw only the rows in view, and can be searched and reordered", async ({ editor }) => {
  test.slow();
  const { page, button, ids } = editor;
  const rule = (_, n) =>
    `  - id: r${n}\n    match:\n      capability: fw.open_port\n      args:\n        port: { op: eq, value: ${n} }\n    effect: allow\n`;
  await editor.upload(`rules:\n${Array.from({ length: 5000 }, rule).join("")}`);
  await expect(page.getByText(/^4,99\d more below$/)).toBeVisible({ timeout: 30_000 });
  await button("Move r0").press("End", { timeout: 30_000 });
  await expect(editor.row("r0")).toHaveAttribute("aria-posinset", "5000");
  await expect(button("Move r0")).toBeInViewport();
  await expect(page.getByText("more below")).toBeHidden();
  expect(await ids.count()).toBeLessThan(40);
  await page.getByLabel("Search rules").fill("r4321");
  await expect(ids).toHaveText(["r4321"]);
  await editor.saved();
});
