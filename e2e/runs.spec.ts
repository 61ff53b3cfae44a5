import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { startScriptedModel } from "../examples/demo/scripted-model";
import { expect, expectAccessible, test as base } from "./fixtures";
import { startSite } from "./site";

/** `tool.answer` may be replaced, like `model.script`. */
let model, tool;
const test = base.extend({
  site: [
    async ({}, provide) => {
      model = await startScriptedModel();
      const server = createServer(async (request, response) => {
        const call = await json(request);
        tool.calls.push(call);
        response.setHeader("content-type", "application/json");
        response.end(JSON.stringify(await tool.answer(call, response)));
      }).listen(0, "127.0.0.1");
      await once(server, "listening");
      tool = { url: `http://127.0.0.1:${server.address().port}/a-secret-path`, calls: [] };
      const site = await startSite({ env: model.env });
      await site.addAgent("soc");
      await site.run(["executor", "add", "fw", "--http", tool.url]);
      await provide(site);
      await site.stop();
      await model.stop();
      server.close().closeAllConnections();
    },
    { scope: "worker", timeout: 120_000 },
  ],
});

const STARTER = ["admin", "reviewer"];
const group = (within, name) => within.getByRole("group", { name, exact: true });
const stepOf = (page, number) =>
  page
    .getByRole("list", { name: "Steps" })
    .getByRole("listitem")
    .nth(number - 1);
const seenIn = (within, label) => group(group(within, label), "The model’s view");
const realIn = (within, label) => group(group(within, label), "Real values");

async function start(page, request) {
  await page.goto("/runs");
  await page.getByLabel("Request").fill(request);
  await page.getByRole("button", { name: "Start run" }).click();
  await expect(page.getByRole("heading", { name: "Run as soc" })).toBeVisible();
}

test("steps arrive live, another person approves the real values, and the run resumes", async ({ visitAs }) => {
  test.slow();
  const { page } = await visitAs(STARTER);
  const { page: reviewer } = await visitAs(["reviewer"]);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  tool.answer = async ({ capability }) => (capability === "fw.list" ? released : { ok: true });
  model.script = [
    { call: "fw.list" },
    { call: "fw.ban", args: { ip: "IP_ADDRESS_1" }, rationale: "IP_ADDRESS_1 is the source." },
    { call: "fw.reload" },
    { say: "Banned IP_ADDRESS_1." },
  ];
  await start(page, "Ban 203.0.113.9");
  await expect(stepOf(page, 1)).toContainText("Waiting for the tool");
  release({ gateway: "10.0.0.1", password: "correct horse" });

  await expect(page.getByTestId("run-status")).toHaveText("Waiting for approval");
  await expect(page.getByText("You started this run, so you cannot approve it")).toBeVisible();
  await expect(seenIn(stepOf(page, 1), "Result").locator("mark")).toHaveText(["IP_ADDRESS_2", "SECRET_1"]);
  await expect(page.getByRole("row", { name: "IP_ADDRESS_2" })).toHaveText(/10\.0\.0\.1.*private/);
  await expect(page.getByText("correct horse")).toHaveCount(0);
  await stepOf(page, 1).getByRole("button", { name: "Reveal secrets" }).click();
  await expect(realIn(stepOf(page, 1), "Result").locator("mark")).toHaveText(["10.0.0.1", "correct horse"]);
  await expectAccessible(page);

  await reviewer.goto(await page.getByRole("link", { name: "Open the approval" }).getAttribute("href"));
  await expect(seenIn(reviewer, "Proposed call").locator("mark")).toHaveText(["IP_ADDRESS_1"]);
  await expect(realIn(reviewer, "Proposed call").locator("mark")).toHaveText(["203.0.113.9"]);
  await expect(reviewer.getByTestId("canonical-intention")).toContainText('"args":{"ip":"203.0.113.9"}');
  await expectAccessible(reviewer);
  await reviewer.getByRole("button", { name: "Approve" }).click();

  await expect(page.getByTestId("run-status")).toHaveText("Completed");
  await expect(stepOf(page, 3).getByRole("status")).toHaveText(/warning.*Reloading drops connections/);
  await expect(realIn(page, "Summary")).toContainText("Banned 203.0.113.9.");
  expect(tool.calls.filter(({ capability }) => capability === "fw.ban")).toMatchObject([
    { args: { ip: "203.0.113.9" } },
  ]);

  await reviewer.getByRole("link", { name: "Open the run" }).click();
  await expect(seenIn(stepOf(reviewer, 2), "Arguments")).toContainText("IP_ADDRESS_1");
  await expect(seenIn(stepOf(reviewer, 1), "Result")).toHaveCount(0);
  const sent = [reviewer.url(), `${reviewer.url()}/download`].map(async (url) =>
    (await reviewer.request.get(url)).text(),
  );
  for (const text of await Promise.all(sent)) {
    expect(text).toContain("SECRET_1");
    expect(text).not.toMatch(/correct horse|10\.0\.0\.1/);
  }

  await stepOf(page, 2)
    .getByRole("link", { name: /^#\d+$/ })
    .click();
  await expect(page).toHaveURL(/\/audit\/\d+$/);
  await page.goBack();
  await page.getByRole("link", { name: "Log entries" }).click();
  await expect(page.getByRole("main")).toContainText("fw.reload");
  const { page: auditor } = await visitAs(["auditor"]);
  await auditor.goto(page.url());
  await expect(auditor.getByRole("main")).toContainText('{"gateway":"IP_ADDRESS_2","password":"SECRET_1"}');
  await expect(auditor.getByRole("main")).not.toContainText("correct horse");
});

test("a tool's text stays text, a large result comes in parts, and an unknown outcome is plain", async ({
  visitAs,
}) => {
  const { page } = await visitAs(STARTER);
  const hosts = Array.from({ length: 5000 }, (_, n) => `10.1.${n >> 8}.${n & 255}`);
  tool.answer = ({ capability }, response) =>
    capability === "fw.list" ? { a: "<b>bold</b> safe\u202etxt", hosts } : void response.destroy();
  model.script = [{ call: "fw.list" }, { call: "fw.reload" }];
  await start(page, "List <i>everything</i>");
  await expect(page.getByTestId("run-status")).toHaveText("Outcome unknown");
  await expect(stepOf(page, 2)).toContainText("This call may or may not have taken effect");

  const result = realIn(stepOf(page, 1), "Result");
  await expect(result).toContainText("<b>bold</b> safeU+202E right-to-left overridetxt");
  await stepOf(page, 1).getByRole("button", { name: "Show more" }).click();
  await expect(result).toContainText(/10\.1\.1\.0.*more characters/);
  expect(await page.locator("*").count()).toBeLessThan(8000);
  const rest = await stepOf(page, 1).getByRole("link", { name: "Download the run" }).getAttribute("href");
  expect((await (await page.request.get(rest)).json()).steps[0].result.real.hosts).toEqual(hosts);

  await page.getByRole("main").getByRole("link", { name: "Runs" }).click();
  await expect(page.getByRole("row", { name: "List <i>everything</i>" })).toContainText("Outcome unknown");
  await expectAccessible(page);
});

test("an admin replaces the executor, tries a pattern and adds it", async ({ visitAs }) => {
  test.slow();
  const { page } = await visitAs(STARTER);
  const { page: secondAdmin } = await visitAs(["admin"]);
  await page.goto("/runs/executors");
  await page.getByRole("button", { name: "Remove fw" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("No executors yet")).toBeVisible();
  await page.goto("/runs");
  await expect(page.getByRole("button", { name: "Start run" })).toHaveCount(0);
  await page.getByRole("link", { name: "Open executors" }).click();
  await page.getByRole("button", { name: "Add executor" }).click();
  await page.getByLabel("Namespace").fill("fw");
  await page.getByLabel("Address").fill(tool.url);
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await secondAdmin.getByRole("link", { name: "Review", exact: true }).click();
  await expect(secondAdmin.getByText(tool.url)).toBeVisible();
  await secondAdmin.getByRole("button", { name: "Approve and apply" }).click();
  await expect(page.getByText("Approved by")).toBeVisible();
  await page.goto("/runs/executors");
  await expect(page.getByRole("row", { name: "fw" })).toContainText(new URL(tool.url).origin);
  await expect(page.getByText("a-secret-path")).toHaveCount(0);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Vault patterns" }).click();
  const trial = group(page, "What a model would see");
  await page.getByLabel("Name").fill("ticket");
  await page.getByLabel("Sample text").fill("INC-123456 from 10.0.0.1");
  await page.getByLabel("Pattern", { exact: true }).fill("INC-(");
  await expect(trial.getByRole("status")).toContainText("missing closing )");
  await page.getByLabel("Pattern", { exact: true }).fill(String.raw`INC-\d{6}`);
  await expect(trial.locator("mark")).toHaveText(["TICKET_1", "IP_ADDRESS_1"]);
  await page.getByRole("button", { name: "Add pattern" }).click();
  await expect(page.getByRole("row", { name: "TICKET" })).toBeVisible();
  await expectAccessible(page);

  model.script = [{ say: "Nothing to do." }];
  await start(page, "Look at INC-654321");
  await expect(seenIn(page, "Request")).toContainText("Look at TICKET_1");
});

base("with no model, the page says how to set one", async ({ visitAs }) => {
  const { page } = await visitAs(["admin"]);
  await page.goto("/runs");
  await expect(page.getByText("COUNTERSIGN_LLM_URL")).toBeVisible();
  await expect(page.getByRole("button", { name: "Start run" })).toHaveCount(0);
});
