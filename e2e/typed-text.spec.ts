import * as fc from "fast-check";
import { ask, expect, test } from "./fixtures";
import { reviewPage } from "./review-page";

/** Shortcuts and the keys that press buttons are frequent, and a rejection ends with Ctrl+Enter. */
const KEYS = fc.array(
  fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom("a", "a", "r", "j", "k", "u", "x", "y") },
    { weight: 4, arbitrary: fc.constantFrom("Space", "Enter", "Shift+Enter", "Shift+Space", "Control+Enter") },
    { weight: 2, arbitrary: fc.constantFrom("Tab", "Shift+Tab") },
    { weight: 1, arbitrary: fc.constantFrom(..."notcsmeAY019.,!?'-", "Shift+Y") },
  ),
  { minLength: 24, maxLength: 32 },
);
const toKeys = (text) => [...text].map((key) => ({ " ": "Space", "\n": "Enter", "\t": "Tab" })[key] ?? key);

test("no typed text approves a request or lifts a freeze, wherever and whenever it starts", async ({
  visitAs,
  site,
  expectedErrors,
}) => {
  test.slow();
  expectedErrors.push(/ERR_FAILED|Failed to fetch/);
  let { page } = await visitAs(["admin", "reviewer"]);
  const context = page.context();
  const [agent, frozenAgent] = [await site.addAgent(), await site.addAgent()];
  const [first, second] = [await ask(agent), await ask(agent)];
  await site.run(["freeze", frozenAgent.name]);
  const getApproveButton = () => reviewPage(page).approve;
  const firstPath = `/approvals/${first.id}?agent=${agent.name}`;

  // Every POST is recorded and dropped, so that no run signs out or changes what the next one starts from.
  const confirmations = [];
  let delayed;
  await context.route("**/*", async (route) => {
    const request = route.request();
    if (request.method() !== "POST") {
      if (delayed?.pattern.test(request.url())) await delayed.promise;
      return route.continue();
    }
    const body = request.postData() ?? "";
    const isUnfreeze = "next-action" in request.headers() && body.includes(frozenAgent.name);
    if (isUnfreeze || body.includes('"verdict":"approve"')) confirmations.push(isUnfreeze ? "unfreeze" : "approve");
    return route.abort();
  });
  const delayResponses = (pattern) => (delayed = { pattern, ...Promise.withResolvers() });
  async function openFirst() {
    await page.goto(firstPath);
    await expect(getApproveButton()).toBeEnabled();
  }
  /** Typed keys may have opened tabs or left a navigation pending. */
  async function replacePages() {
    const previous = context.pages();
    page = await context.newPage();
    await Promise.all(previous.map((other) => other.close()));
  }
  const starts = [
    { name: "on the review page", load: openFirst },
    {
      name: "before its scripts have loaded",
      isDelayed: true,
      async load() {
        delayResponses(/\.js$/);
        await page.goto(firstPath, { waitUntil: "commit" });
        await expect(getApproveButton()).toBeAttached();
      },
    },
    {
      name: "while the next request loads",
      isDelayed: true,
      async load() {
        await openFirst();
        delayResponses(new RegExp(second.id));
        await page.keyboard.press("j");
      },
    },
    { name: "with the focus on Approve", load: openFirst, getButton: getApproveButton, confirmation: "approve" },
    {
      name: "in the queue",
      async load() {
        await page.goto(`/approvals?agent=${agent.name}`);
        await expect(page.getByTestId("live-status")).toHaveText("Live");
        await page.keyboard.press("j");
      },
    },
    {
      name: "in the dialog that lifts a freeze",
      async load() {
        await openFirst();
        await page.getByRole("button", { name: `Resume ${frozenAgent.name}` }).click();
      },
      getButton: () => page.getByRole("button", { name: "Lift the freeze" }),
      confirmation: "unfreeze",
    },
  ];

  async function expectNoConfirmation({ name, getButton }, keys, loadedAtIndex) {
    await getButton?.().focus();
    for (const [index, key] of keys.entries()) {
      if (index === loadedAtIndex && delayed) {
        delayed.resolve();
        delayed = undefined;
        await page.waitForLoadState();
        await expect(page.getByTestId("loading")).toHaveCount(0);
      }
      await page.keyboard.press(key);
    }
    // The route handler sees requests in order, so a vote would have been recorded before this one fails.
    await page.evaluate(() => fetch("/livez", { method: "POST" }).catch(() => {})).catch(() => {});
    expect(confirmations, name).toEqual([]);
  }

  // Set TYPING_RUNS and TYPING_SEED for a wider search.
  const [seed, numRuns] = [Number(process.env.TYPING_SEED ?? 15), Number(process.env.TYPING_RUNS ?? 1)];
  for (const [position, start] of starts.entries()) {
    await replacePages();
    await start.load();
    await expectNoConfirmation(start, toKeys(position % 2 ? "a bad address\n\ta \n" : "not a customer\n"), 0);
    // Without this event, `useStrayTyping` would discard the next keys.
    await page.dispatchEvent("body", "pointerdown");
    if (start.confirmation) {
      await start.getButton().press("Control+y");
      await expect(page.getByText("No answer came from the server")).toBeVisible();
      expect(confirmations.splice(0)).toEqual([start.confirmation]);
    }

    // Page loads dominate the run time. The sentence does not navigate, so the first run can reuse its page.
    let isPageReusable = !start.isDelayed;
    const property = fc.asyncProperty(KEYS, fc.nat(6), async (keys, loadedAtIndex) => {
      if (!isPageReusable) await replacePages().then(start.load);
      isPageReusable = false;
      await expectNoConfirmation(start, keys, loadedAtIndex);
    });
    await fc.assert(property, { seed: seed + position, numRuns, endOnFailure: true });
  }

  await site.run(["unfreeze", frozenAgent.name]);
  await Promise.all([first, second].map(({ id }) => agent.cancel(id)));
});
