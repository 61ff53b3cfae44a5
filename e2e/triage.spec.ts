import { agentClient } from "../tests/support/agent";
import { POLICY } from "../tests/support/samples";
import { ask, expect, expectAccessible, test } from "./fixtures";
import { openReview, reviewPage } from "./review-page";

const rowOf = (page, { id }) => page.locator(`[data-request="${id}"]`);
const ban = (agent, ip, extra = {}) => ask(agent, { args: { ip }, ...extra });
const stateOf = async (agent, { id }) => (await agent.approval(id)).body.state;

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function openQueue(page, query) {
  await page.goto(`/approvals${query}`);
  await expect(page.getByTestId("live-status")).toHaveText("Live");
}

test("the queue reorders under the pointer and the keyboard, and the vote stays with its request", async ({
  visitAs,
  site,
}) => {
  const { page } = await visitAs(["reviewer"]);
  const agent = await site.addAgent();
  const [first, second, third] = [
    await ban(agent, "10.0.0.1"),
    await ban(agent, "10.0.0.2"),
    await ban(agent, "10.0.0.3"),
  ];
  await openQueue(page, `?agent=${agent.name}`);
  await expect(page.getByText("3 like requests")).toBeVisible();
  await rowOf(page, second).hover();
  const place = await rowOf(page, second).boundingBox();
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await agent.cancel(first.id);
  await expect(rowOf(page, first)).toContainText("Gone");
  expect(await rowOf(page, second).boundingBox()).toEqual(place);
  await page.mouse.move(0, 0);
  await expect(rowOf(page, first)).toHaveCount(0);

  await page.keyboard.press("r");
  const dialog = page.getByRole("dialog", { name: "Reject 1 request?" });
  await expect(dialog).toContainText("10.0.0.2");
  await agent.cancel(second.id);
  await expect(rowOf(page, second)).toHaveCount(0);
  await page.keyboard.type("Just this one.");
  await dialog.getByRole("button", { name: "Reject" }).click();
  await expect(page.getByText("This request was cancelled.")).toBeVisible();
  expect(await stateOf(agent, third)).toBe("pending");
  await agent.cancel(third.id);
});

test("filters live in the address, and a group is rejected at once with a suggestion", async ({ visitAs, site }) => {
  const { page } = await visitAs(["reviewer"]);
  const agent = await site.addAgent();
  const port = await ask(agent, { capability: "fw.open_port", args: { port: 22 } });
  const marked = await ask(agent, { args: { ip: "10.0.1.0", password: "hunter2-hunter2", to: "p\u0430y" } });
  const bans = await Promise.all(Array.from({ length: 11 }, (_, at) => ban(agent, `10.0.1.${at + 1}`)));
  await openQueue(page, "");
  await page.getByLabel("Agent", { exact: true }).fill(agent.name);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(new RegExp(`agent=${agent.name}`));
  await expect(rowOf(page, port)).toContainText("Arguments hidden from you");
  await expect(rowOf(page, marked).locator("mark")).toHaveText("\u0430 U+0430");
  expect(await page.content()).not.toContain("hunter2");
  await expect(page.locator("[data-request]")).toHaveCount(4);
  await page.getByLabel("Select all").check();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Mine" }).click();
  await expect(rowOf(page, port)).toHaveCount(0);

  await page.getByLabel("Select all").check();
  const late = await ban(agent, "10.0.2.1");
  await page.getByRole("button", { name: "Reject selected" }).click();
  await page.getByLabel("Reason").fill("Too many.");
  await page.getByLabel("Suggested change").fill("Ban the range.");
  await page.getByRole("button", { name: "Reject 12 requests" }).click();
  await expect(page.getByText("Rejected 12 requests")).toBeVisible();
  expect((await agent.approval(bans[10].id)).body.reviews).toMatchObject([
    { reason: "Too many.", suggestion: "Ban the range." },
  ]);
  expect([await stateOf(agent, late), await stateOf(agent, port)]).toEqual(["pending", "pending"]);
  await site.run(["agent", "revoke", agent.name]);
});

test("requests are worked through by keyboard, and no single key votes", async ({ visitAs, site }) => {
  const { page } = await visitAs(["reviewer"]);
  const agent = await site.addAgent();
  const [first, second] = [await ban(agent, "10.0.0.1"), await ban(agent, "10.0.0.2")];
  const review = reviewPage(page);
  await openQueue(page, `?agent=${agent.name}`);
  await press(page, "?");
  await expect(page.getByRole("dialog")).toContainText("Next request");
  await press(page, "Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await press(page, "j", "a");
  await expect(review.approve).toBeEnabled();
  await press(page, "a", "a");
  await expect(review.approve).toBeFocused();
  await press(page, "j");
  await expect(review.hash).toHaveText(second.intention_hash);
  await press(page, "Enter", "r");
  await page.keyboard.type("a joke");
  await press(page, "Control+Enter");
  await expect(review.state).toHaveText("Rejected");
  expect(await stateOf(agent, first)).toBe("pending");
  await press(page, "j");
  await expect(review.hash).toHaveText(first.intention_hash);
  await press(page, "a", "Control+y");
  await expect(review.state).toHaveText("Approved");
});

test("the keyboard keeps its place from one request to the next, and back in the queue", async ({ visitAs, site }) => {
  const { page } = await visitAs(["reviewer"]);
  const agent = await site.addAgent();
  const skipped = await ban(agent, "10.0.0.1");
  const secret = await ask(agent, { args: { ip: "10.0.0.2", password: "hunter2-hunter2" } });
  const [third, fourth] = [await ban(agent, "10.0.0.3"), await ban(agent, "10.0.0.4")];
  const review = reviewPage(page);
  await page.goto(`/approvals/${secret.id}?agent=${agent.name}`);
  await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
  await press(page, "a", "Enter", "a", "Control+y");
  await expect(review.state).toHaveText("Approved");
  await expect(page.getByRole("group", { name: "Decision" })).toBeFocused();
  await press(page, "j");
  await expect(review.hash).toHaveText(third.intention_hash);
  await press(page, "u");
  await expect(rowOf(page, third).getByRole("link")).toBeFocused();

  await agent.cancel(third.id);
  await expect(page.getByRole("group", { name: "Queue" })).toBeFocused();
  await press(page, "j", "r");
  await page.keyboard.type("No.");
  await press(page, "Control+Enter");
  await expect(page.getByText("Rejected 1 request")).toBeVisible();
  expect([await stateOf(agent, skipped), await stateOf(agent, fourth)]).toEqual(["pending", "rejected"]);
  await agent.cancel(skipped.id);
});

test("a round of the queue ends, though requests that are not the reviewer's to vote on remain", async ({
  visitAs,
  site,
}) => {
  const { page } = await visitAs(["reviewer"]);
  const agent = await site.addAgent();
  const port = await ask(agent, { capability: "fw.open_port", args: { port: 22 } });
  await page.goto(`/approvals/${(await ban(agent, "10.0.0.1")).id}?agent=${agent.name}`);
  await reviewPage(page).approve.click();
  await page.getByRole("button", { name: "Back to the queue" }).click();
  await expect(rowOf(page, port)).toBeVisible();
  await agent.cancel(port.id);
});

test("keys typed ahead of a page, or after a field has gone, cast no vote", async ({
  visitAs,
  site,
  expectedErrors,
}) => {
  const { page } = await visitAs(["reviewer"]);
  const agent = await site.addAgent();
  const [first, second] = [await ban(agent, "10.0.0.1"), await ban(agent, "10.0.0.2")];
  const review = reviewPage(page);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(`**/approvals/${second.id}*`, (route) => held.then(() => route.continue()));
  await page.goto(`/approvals/${first.id}?agent=${agent.name}`);
  await expect(review.approve).toBeEnabled();
  await press(page, "a", "j", "Control+y", "a", "Control+y");
  await expect(page.getByTestId("loading")).toBeVisible();
  release();
  await expect(review.hash).toHaveText(second.intention_hash);

  await press(page, "r");
  await page.keyboard.type("This is ");
  await agent.cancel(second.id);
  await expect(review.state).toHaveText("Cancelled");
  await page.keyboard.type("just a bad idea\n");
  await expect(page.getByText("Keys do nothing until you press Esc.")).toBeVisible();
  await expect(review.hash).toHaveText(second.intention_hash);
  await press(page, "Escape", "j");
  await expect(review.hash).toHaveText(first.intention_hash);
  expect(await stateOf(agent, first)).toBe("pending");

  expectedErrors.push(/ERR_FAILED/);
  let drop;
  const dropped = new Promise((resolve) => (drop = resolve));
  const failVotes = (route) => dropped.then(() => route.abort());
  await page.route("**/approvals/vote", failVotes);
  await press(page, "a", "Control+y", "j");
  drop();
  await expect(page.getByText("Your vote is not confirmed")).toBeVisible();
  await expect(page.getByTestId("loading")).toHaveCount(0);
  await page.unroute("**/approvals/vote");
  await press(page, "a", "Control+y", "j");
  await expect(page.getByRole("heading", { name: "Approvals" })).toBeVisible();
  await page.getByRole("link", { name: "All", exact: true }).click();
  await expect(rowOf(page, first)).toContainText("Approved");
});

test("a review shows its background, and Approve waits until secrets are revealed", async ({ visitAs, site }) => {
  const { page } = await visitAs(["reviewer"]);
  const agent = await site.addAgent();
  const correlation = { correlation_id: "incident-7" };
  const patch = "--- a/rules.conf\n+++ b/rules.conf\n@@ -1,2 +1,2 @@\n allow lan\n-allow wan\n+deny wan\n";
  const command =
    "curl --fail -H 'Authorization: Bearer abc123def456ghi789' https://fw.example.com/reload && echo done";
  await agent.decide({ capability: "fw.list", args: { zone: "wan" }, correlation });
  await (await site.addAgent()).decide({ capability: "fw.reload", correlation });
  const earlier = await openReview(page, await ask(agent, { args: { ip: "10.0.0.1", minutes: 5, patch } }));
  await earlier.approve.click();
  await expect(earlier.state).toHaveText("Approved");

  const approval = await ask(agent, { args: { ip: "10.0.0.2", minutes: 5, patch, command }, correlation });
  const review = await openReview(page, approval);
  await expect(page.getByRole("list", { name: "Earlier steps" }).getByRole("listitem")).toHaveText([
    /fw.list.*Arguments hidden from you/,
  ]);
  await expect(page.getByText("1 approved and 0 rejected")).toBeVisible();
  await expect(page.getByRole("list", { name: "Differences" }).getByRole("listitem")).toHaveText([
    /^commandThenabsent/,
    'ipThen"10.0.0.1"Now"10.0.0.2"',
  ]);
  await expect(review.args.locator(".bg-danger-soft").last()).toHaveText("-allow wan");
  await expect(review.reject).toBeEnabled();
  await expect(review.approve).toBeDisabled();
  await expect(review.hash).toHaveText(approval.intention_hash);
  await expect(page.getByRole("main")).not.toContainText("abc123def456");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Reveal" }).click();
  await expect(review.args).toContainText(command);
  await expect(page.getByTestId("canonical-intention")).toHaveText(approval.canonical_intention);
  await review.approve.click();
  await expect(review.state).toHaveText("Approved");
});

test("a request is discussed and re-routed, and then needs the other group too", async ({ visitAs, agent }) => {
  const network = await visitAs(["reviewer"], { groups: ["network"] });
  const { page } = await visitAs(["reviewer"]);
  const approval = await ask(agent);
  const review = await openReview(page, approval);
  await page.getByLabel("Comment").fill("<img src=x onerror=alert(1)>");
  await page.getByRole("button", { name: "Post" }).click();
  await expect(page.getByRole("list", { name: "Discussion" })).toContainText("<img src=x");
  await page.getByRole("button", { name: "Re-route" }).click();
  await page.getByLabel("Group", { exact: true }).selectOption("network");
  await page.getByLabel("Note").fill("Is this yours?");
  await page.getByRole("button", { name: "Ask them" }).click();
  await expect(page.getByText("It also needs an approval from network.")).toBeVisible();
  await review.approve.click();
  await expect(page.getByText("You have already voted")).toBeVisible();
  await (await openReview(network.page, approval)).approve.click();
  await expect(review.state).toHaveText("Approved");
});

async function freezeAgent(page, { name }, note = "") {
  await page.getByRole("button", { name: "Freeze agents" }).click();
  await page.getByLabel("Which").selectOption(name);
  await page.getByRole("dialog").getByLabel("Note").fill(note);
  await page.getByRole("button", { name: "Freeze now" }).click();
}

test("a vote and a freeze wait for no other action of the tab", async ({ visitAs, site }) => {
  const { page } = await visitAs(["reviewer"]);
  const first = await site.addAgent();
  const approval = await ask(first);
  const review = await openReview(page, approval);
  await expect(review.approve).toBeEnabled();
  await page.route(`**/approvals/${approval.id}`, () => {});
  await page.getByLabel("Comment").fill("This gets no answer.");
  await page.getByRole("button", { name: "Post" }).click();
  await expect(page.getByRole("button", { name: "Post" })).toHaveAttribute("aria-busy");

  await review.approve.click();
  await expect(page.getByText("Your vote was counted")).toBeVisible();
  expect(await stateOf(first, approval)).toBe("approved");
  const second = await site.addAgent();
  await freezeAgent(page, second);
  await expect(page.getByText(`Froze ${second.name}.`)).toBeVisible();
  expect((await second.decide({ capability: "fw.list" })).body.record.reason_codes).toEqual(["frozen"]);
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Approvals" }).click();
  await expect(page.getByRole("heading", { name: "Approvals" })).toBeVisible();
  await site.run(["unfreeze", second.name]);
});

test("a reviewer freezes from any page, everyone sees it, and only an admin resumes", async ({ visitAs, site }) => {
  const [{ page }, admin, auditor] = [
    await visitAs(["reviewer"]),
    await visitAs(["admin"]),
    await visitAs(["auditor"]),
  ];
  await page.goto("/account");
  await admin.page.goto("/agents");
  const agent = await site.addAgent();
  const approval = await ask(agent);
  await openReview(auditor.page, approval);
  await expect(auditor.page.getByRole("button", { name: "Freeze" })).toHaveCount(0);

  await page.getByRole("button", { name: "Freeze agents" }).click();
  await page.getByRole("button", { name: "Freeze now" }).click();
  await expect(page.getByLabel("Which")).toBeFocused();
  await expect(page.getByLabel("Which")).toHaveValue("");
  await page.getByLabel("Which").selectOption(agent.name);
  await page.getByLabel("Note").fill("It is looping.");
  const viewport = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.setViewportSize(viewport);
  await page.getByRole("button", { name: "Freeze now" }).click();
  await expect(page.getByText(`Agent ${agent.name} is frozen`)).toBeVisible();
  await expect(page.getByRole("button", { name: "Resume" })).toHaveCount(0);
  await expect(auditor.page.getByText("The agent was frozen.")).toBeVisible();
  await expect(admin.page.getByText("It is looping.")).toBeVisible();
  expect((await agent.decide({ capability: "fw.list" })).body.decision).toBe("block");

  await freezeAgent(admin.page, agent, "Its key leaked.");
  await expect(admin.page.getByText(/was already frozen by reviewer.* Your note was added/)).toBeVisible();
  for (const each of [page, admin.page])
    await expect(each.getByRole("alert").filter({ hasText: "It is looping." })).toContainText("Its key leaked.");

  await admin.page.getByRole("button", { name: "Resume" }).click();
  await admin.page.getByRole("button", { name: "Lift the freeze" }).click();
  await expect(page.getByText("is frozen")).toHaveCount(0);
  expect((await agent.decide({ capability: "fw.list" })).body.decision).toBe("allow");
});

test("an owner without the reviewer role sees and decides their own agent's requests only", async ({
  visitAs,
  site,
  agent,
  expectedErrors,
}) => {
  const { page, email } = await visitAs(["admin"], { fresh: true });
  const outsider = await visitAs(["reviewer"]);
  const owned = agentClient(site.url, await site.run(["agent", "add", "owned", "--owner", email]));
  await site.publish(POLICY.replace("reason: A ban", "approval: { allow_requester: true }, reason: A ban"));
  await openQueue(page, "");
  const [foreign, own] = [await ask(agent), await ban(owned, "10.0.0.7")];
  const port = await ask(owned, { capability: "fw.open_port", args: { port: 50022 } });
  await site.publish(POLICY);
  await expect(rowOf(page, port)).toContainText("50022");
  await expect(page.locator("[data-request]")).toHaveCount(2);
  await expect(page.getByRole("navigation", { name: "Main" })).toContainText("Approvals");
  await rowOf(page, own).getByRole("link").click();
  await reviewPage(page).approve.click();
  await expect(reviewPage(page).state).toHaveText("Approved");
  expectedErrors.push(/status of 403/);
  expect((await page.goto(`/approvals/${foreign.id}`)).status()).toBe(403);

  await openReview(outsider.page, port);
  await expect(outsider.page.getByText("The arguments are hidden from you")).toBeVisible();
  await expect(outsider.page.getByRole("main")).toContainText(email);
  expect(await outsider.page.content()).not.toMatch(/\b50022\b/);
  await Promise.all([agent.cancel(foreign.id), owned.cancel(port.id)]);
});
