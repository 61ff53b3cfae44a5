import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chromium, expect as expectPage } from "@playwright/test";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { sampleOf, STACKS } from "@/components/connect/snippets";
import { launchOptions } from "@/e2e/browser";
import { startProgram } from "../support/program";
import { CATALOG, PASSWORD, POLICY } from "../support/samples";
import { ROOT } from "../support/storage";
import { install, run, SOURCES, USER_ENV } from "./install";

const TYPED_USE = `
import { gatedLoop } from "countersign/loop";
import { BlockedError, Countersign, type Decision, guard } from "countersign/sdk";
const ban = guard("fw.ban", async (args: { ip: string }) => args.ip.length);
export const length: number = await ban({ ip: "203.0.113.9" });
// @ts-expect-error The arguments keep their type.
await ban({ ip: 1 });
// @ts-expect-error So do the wire types.
export const outcome: Decision["decision"] = "maybe";
export const reasons = (error: BlockedError): string[] => error.decision.record.reason_codes;
const loop = gatedLoop({ client: new Countersign(), propose: ({ messages }) => ({ text: messages[0]?.text }), tools: {} });
const result = await loop.run("Hello.");
// @ts-expect-error Only a completed run has a summary.
export const summary: string = result.status === "completed" ? result.summary.real : result.summary;
`;

describe.each(Object.entries(SOURCES))("installed from %s", (_, source) => {
  let scratch, project;
  const write = (name, text) => writeFileSync(join(project, name), text);
  const compiler = [process.execPath, join(ROOT, "node_modules/@typescript/native/bin/tsc"), "--noEmit", "--strict"];
  const checkTypes = (...args) => run(project, [...compiler, "--module", "nodenext", ...args]);

  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), "countersign-package-"));
    project = await install(scratch, source);
  });
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));

  it("runs an action that a reviewer approves in the console, and verifies the log", async ({ onTestFinished }) => {
    const env = { COUNTERSIGN_DATA_DIR: join(scratch, "data"), COUNTERSIGN_STATE_DIR: join(scratch, "state") };
    const bin = join(project, "node_modules/.bin/countersign");
    const countersign = (line, input = "") => run(project, [bin, ...line.split(" ")], { env, input });
    function start(command, args, settings) {
      const program = startProgram(command, args, { cwd: project, env: { ...USER_ENV, ...settings } });
      onTestFinished(() => program.child.kill() && program.ended);
      return program;
    }
    const printed = ({ output }, pattern) =>
      vi.waitFor(() => pattern.exec(output.stdout + output.stderr)?.[1] ?? expect.fail(output.stderr), 120_000);

    const url = await printed(start(bin, ["serve", "--port", "0"], env), /ready at (\S+)/);
    write("catalog.yml", CATALOG);
    write("policy.yml", POLICY);
    await countersign("catalog import catalog.yml");
    await countersign("policy publish policy.yml");
    await countersign("user add reviewer@example.com --role reviewer --password-stdin", PASSWORD);
    const agent = start(
      process.execPath,
      ["node_modules/countersign/examples/gated.mjs", "fw.ban", '{"ip":"203.0.113.9"}'],
      {
        COUNTERSIGN_URL: url,
        COUNTERSIGN_API_KEY: await countersign("agent add warden"),
      },
    );

    const browser = await chromium.launch(await launchOptions());
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const missing = [];
    page.on("response", (response) => response.status() >= 400 && missing.push(response.url()));
    await page.goto(await printed(agent, /approval: (\S+)/));
    await page.getByLabel("Email").fill("reviewer@example.com");
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByRole("button", { name: "Approve" }).click();
    expect(await agent.ended).toMatchObject({ code: 0, stdout: 'Running with {"ip":"203.0.113.9"}\n' });
    for (const path of ["/policy", "/reference"]) {
      await page.goto(url + path);
      await expectPage(page.getByRole("heading", { level: 1 })).toBeVisible();
    }
    expect(missing).toEqual([]);

    await countersign("export --out evidence.zip");
    await countersign(`verify evidence.zip --key ${await countersign("key show")}`);
  });

  it("imports and requires the SDK, with its types", async () => {
    write("use.ts", TYPED_USE);
    await checkTypes("use.ts");
    const script = "typeof require('countersign/sdk').verifyGrant + typeof require('countersign/sdk/ai').guardTools";
    expect(await run(project, [process.execPath, "--print", script])).toBe("functionfunction");
  });

  it("runs the loop, with its vault", async () => {
    const loop = "require('countersign/loop').gatedLoop({ propose: () => ({ text: 'HOSTNAME_1' }), tools: {} })";
    const script = `${loop}.run('Is example.fr up?').then(({ summary }) => console.log(summary.real))`;
    expect(await run(project, [process.execPath, "--eval", script])).toBe("example.fr");
  });

  it("ships no build cache and no agent framework", () => {
    expect(readdirSync(join(project, "node_modules/countersign/.next"))).not.toContain("cache");
    expect(readdirSync(join(project, "node_modules"))).not.toContain("langchain");
  });

  it("type-checks the console's snippets against the real frameworks", async () => {
    for (const name of ["ai", "langchain", "@openai/agents"]) {
      mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
      symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name));
    }
    const snippets = STACKS.flatMap((stack) => stack.snippets(sampleOf(""))).filter(({ file }) =>
      file?.endsWith(".ts"),
    );
    for (const { file, text } of snippets) write(file, text);
    await checkTypes("--skipLibCheck", ...snippets.map(({ file }) => file));
    await run(project, [
      process.execPath,
      "--print",
      "require('countersign/sdk/langchain').countersignMiddleware('fw')",
    ]);
  });
});
