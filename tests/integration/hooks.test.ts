import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { hostCatalog } from "@/lib/contracts/hosts";
import { codingAgent } from "@/lib/policy/starters/coding-agent";
import { cli, launch } from "../support/process";
import { startProgram } from "../support/program";
import { pendingApproval, useGate } from "../support/sdk";
import { standIn } from "../support/stand-in";

const gate = useGate({ catalog: codingAgent.catalog, policy: codingAgent.policy });
const RULES = `rules:
  - { match: { capability: gemini.read_file, args: { file_path: { op: path_under, value: [/srv/project] } } }, effect: allow }
  - { match: { capability: "*", args: { command: { op: eq, value: careful } } }, effect: warn, reason: Take care. }
  - { match: { capability: "*", args: { command: { op: eq, value: never } } }, effect: block, reason: Not that. }
  - { match: { capability: "*", args: { command: { op: eq, value: fine } } }, effect: allow }`;

beforeAll(async () => {
  for (const host of ["codex", "gemini"]) await gate.instance.importCatalog(hostCatalog(host));
  const imported = await cli(["catalog", "import", "--hook", "cursor"], { env: gate.instance.storage.env });
  expect(imported.stdout).toContain("cursor: 16 capabilities");
  await gate.instance.publish(codingAgent.policy.replace(/^rules:/m, RULES));
});

const settings = () => ({ COUNTERSIGN_URL: gate.instance.url, COUNTERSIGN_API_KEY: gate.agent.apiKey });
const event = (tool_name, tool_input) =>
  JSON.stringify({ session_id: "s-1", cwd: "/srv/project", tool_name, tool_input });
const PUSH = event("Bash", { command: "git push" });

async function hook(words, input, env = {}) {
  const { code, stdout, stderr } = await cli(["hook", ...words], { env: { ...settings(), ...env }, input });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout && JSON.parse(stdout);
}

const saying = (text) => expect.stringContaining(text);
const denial = (text) => ({
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: saying(text),
  },
});
const warning = { systemMessage: saying("Take care.") };
const toBoth = (text) => ({ user_message: saying(text), agent_message: saying(text) });

test.each([
  ["claude-code", "Bash", ["", warning, denial("Not that.")]],
  ["codex", "Bash", ["", warning, denial("Not that.")]],
  ["gemini", "run_shell_command", ["", warning, { decision: "deny", reason: saying("Not that.") }]],
  ["cursor", "Shell", [{}, toBoth("Take care."), { permission: "deny", ...toBoth("Not that.") }]],
])("%s hears allow, warn and block in its own words, and keeps its own prompt", async (host, tool, answers) => {
  const calls = ["fine", "careful", "never"].map((command) => hook([host], event(tool, { command })));
  expect(await Promise.all(calls)).toEqual(answers);
});

test("rules see a relative path as absolute, and a reviewer's reason reaches the model", async () => {
  expect(await hook(["claude-code"], event("Read", { file_path: "main.ts" }))).toBe("");
  const answer = hook(["claude-code"], event("Read", { file_path: "../other/a" }));
  const approval = await pendingApproval(gate);
  expect(JSON.parse(approval.canonical_intention)).toMatchObject({
    args: { file_path: "/srv/other/a" },
    context: { resource: "/srv/project" },
  });
  await gate.reject(approval, "Stay inside.");
  expect(await answer).toEqual(denial("Stay inside."));
});

test("Gemini CLI is handed the path that was judged, so that it does not search for a relative one", async () => {
  const edit = (file_path) => hook(["gemini"], event("replace", { file_path, command: "fine" }));
  expect(await Promise.all([edit("/srv/project/a.ts"), edit("a.ts")])).toEqual([
    "",
    {
      hookSpecificOutput: {
        hookEventName: "BeforeTool",
        tool_input: { file_path: "/srv/project/a.ts", command: "fine" },
      },
    },
  ]);
});

test("a path through a link needs one approval, which covers the link's target", async () => {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "countersign-link-")));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  mkdirSync(join(directory, "private"));
  symlinkSync("private", join(directory, "shared"));
  const answer = hook(["claude-code"], event("Write", { file_path: join(directory, "shared/new.txt") }));
  const approval = await pendingApproval(gate);
  expect(JSON.parse(approval.canonical_intention).args.countersign_paths.readings).toEqual([
    { file_path: join(directory, "private/new.txt") },
  ]);
  await gate.approve(approval);
  expect(await answer).toBe("");
});

test("a Gemini CLI path with a % escape gets the stricter verdict of its two readings", async () => {
  const read = (file_path) => hook(["gemini"], event("read_file", { file_path }));
  expect(await Promise.all([read("/srv/project/Q1%20report.md"), read("/srv/project/%2e%2e/a")])).toEqual([
    "",
    { decision: "deny", reason: saying("a resolved path") },
  ]);
});

test("the approval is withdrawn when the agent stops listening, though the hook's parent lives on", async () => {
  const { child, closed } = launch(["hook", "claude-code"], settings());
  child.stdin.end(PUSH);
  const { id } = await pendingApproval(gate);
  child.stdout.destroy();
  await closed;
  expect((await gate.approval(id)).state).toBe("cancelled");
});

test("an approved call passes, and uses the approval up", async () => {
  const answer = hook(["claude-code"], PUSH);
  const approval = await pendingApproval(gate);
  await gate.approve(approval);
  expect(await answer).toBe("");
  expect((await gate.approval(approval.id)).state).toBe("consumed");
});

test.each([
  ["its deadline", ["--deadline", "4"], () => {}, "within 4 s"],
  ["a signal", [], (child) => child.kill("SIGTERM"), "SIGTERM"],
])("at %s it denies and withdraws the approval", async (_, words, interrupt, reason) => {
  const { child, output, closed } = launch(["hook", "claude-code", ...words], settings());
  child.stdin.end(PUSH);
  const { id } = await pendingApproval(gate);
  interrupt(child);
  expect([(await closed)[0], JSON.parse(output.stdout)]).toEqual([0, denial(reason)]);
  expect((await gate.approval(id)).state).toBe("cancelled");
});

test.each([
  ["no key", [], PUSH, { COUNTERSIGN_API_KEY: "" }, "COUNTERSIGN_API_KEY"],
  ["an unknown option", ["--fast"], PUSH, {}, "--fast"],
  ["input that is not JSON", [], "{", {}, "not valid JSON"],
  ["too much input", [], " ".repeat(9 << 20), {}, "too large"],
  ["an unknown tool", [], event("Teleport", {}), {}, "unknown_capability"],
])("%s is a denial", async (_, words, input, env, reason) => {
  expect(await hook(["claude-code", ...words], input, env)).toEqual(denial(reason));
});

test("a gate that is slow, speaks nonsense or is gone gives a denial", async () => {
  const broken = await standIn("", ({ response }, calls) => calls.length === 1 && response.end('{"decision":"allow"}'));
  const ask = (...words) => hook(["codex", "--server", broken.url, ...words], PUSH);
  expect(await ask()).toEqual(denial("not a decision"));
  expect(await ask("--deadline", "1")).toEqual(denial("within 1 s"));
  await broken.close();
  expect(await ask()).toEqual(denial("cannot be reached"));
});

test("an unknown host gets the exit code on which all hosts block", async () => {
  expect(await cli(["hook", "claude"])).toMatchObject({ code: 2, stderr: saying("claude-code") });
});

test("the installed command works with no settings in its environment, and the project holds no key", async () => {
  const home = mkdtempSync(join(tmpdir(), "countersign home "));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const project = join(home, "project");
  const installed = await cli(["hook", "install", "cursor", "--project", project], {
    env: { ...settings(), HOME: home },
  });
  expect(statSync(/its key in (.+\.key)/.exec(installed.stdout)[1]).mode & 0o777).toBe(0o600);
  const text = readFileSync(join(project, ".cursor/hooks.json"), "utf8");
  expect(text).not.toContain(gate.agent.apiKey);
  const { child, ended } = startProgram("/bin/sh", ["-c", JSON.parse(text).hooks.preToolUse[0].command], { env: {} });
  child.stdin.end(event("Shell", { command: "fine" }));
  expect(JSON.parse((await ended).stdout)).toEqual({});
});
