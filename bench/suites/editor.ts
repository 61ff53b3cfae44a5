import { chromium, type Page } from "@playwright/test";
import { stringify } from "yaml";
import { OPERATOR } from "@/lib/server/services/actor";
import { addUser } from "@/lib/server/services/people/add-user";
import { launchOptions } from "../../e2e/browser";
import { install, startCountersign } from "../countersign";
import { median, printTable, type Scope } from "../measure";

const ROUNDS = 9;
const ADMIN = { email: "admin@example.com", password: "a long benchmark password" };
const SETUP = {
  catalogs: [{ agent: "fw", capabilities: [{ name: "open_port", required_args: ["port"] }] }],
  rules: [],
};

function policyOf(ruleCount: number): string {
  const rules = Array.from({ length: ruleCount }, (_, port) => ({
    id: `port-${port}`,
    match: { capability: "fw.open_port", args: { port: { op: "eq", value: port } } },
    effect: "allow",
    reason: "A service listens here.",
  }));
  return stringify({ rules });
}

/** From the key going down to the frame after it, as the page sees it. */
async function keyToFrame(page: Page, key: string): Promise<number> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const probe = await page.evaluateHandle(`({ time: new Promise((resolve) => addEventListener("keydown",
      ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))),
      { once: true, capture: true })) })`);
    await page.keyboard.press(key);
    times.push(await probe.evaluate((one) => (one as { time: Promise<number> }).time));
  }
  return median(times);
}

/** The policy editor in a real browser. */
export async function editor(scope: Scope): Promise<void> {
  const installation = await install(scope, "embedded", SETUP, async (gate) => {
    await addUser(gate, OPERATOR, { ...ADMIN, roles: ["admin"], groups: [] });
  });
  const { origin } = await startCountersign(scope, installation);
  const browser = await chromium.launch(await launchOptions());
  scope.defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${origin.replace("127.0.0.1", "localhost")}/login?next=/policy/edit`);
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill(ADMIN.password);
  await page.keyboard.press("Enter");
  const show = (name: string): Promise<void> => page.getByRole("link", { name }).click();

  const rows = [];
  for (const ruleCount of [50, 5000]) {
    await show("Findings");
    await page.getByText("No findings").waitFor();
    const start = performance.now();
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "rules.yml", mimeType: "text/plain", buffer: Buffer.from(policyOf(ruleCount)) });
    await page.getByRole("link", { name: `Rules ${ruleCount.toLocaleString("en")}` }).waitFor();
    await page.getByText("No findings").waitFor();
    const analysed = performance.now() - start;
    await show("Rules");
    await page.getByRole("button", { name: "Move port-0", exact: true }).focus();
    const move = await keyToFrame(page, "ArrowDown");
    await page.keyboard.press("ArrowDown");
    const edited = performance.now();
    await show("Findings");
    await page.getByText("No findings").waitFor();
    const renewed = performance.now() - edited;
    await show("YAML");
    await page.getByLabel("Policy file", { exact: true }).press("#");
    const type = await keyToFrame(page, "x");
    await page.keyboard.press("Enter");
    // The next upload would otherwise wait for a confirmation.
    await page.getByRole("button", { name: "Discard", exact: true }).click();
    await page.getByRole("button", { name: "Discard draft" }).click();
    await page.getByText("No unpublished changes").waitFor();
    rows.push({
      Rules: ruleCount,
      "Move a rule ms": move,
      "Type in YAML ms": type,
      "Edit to findings ms": renewed,
      "Upload to findings ms": analysed,
    });
  }
  printTable("The editor, from a key to the next frame", rows);
}
