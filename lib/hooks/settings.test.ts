import { execFileSync, spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { HOST_NAMES } from "@/lib/contracts/hosts";
import { withHook } from "./settings";

const PROGRAM = ["/opt/node", "/opt/countersign.mjs"];
const add = (text, host = "claude-code", deadline = 570) => withHook(text, host, PROGRAM, { deadline });
const hooksOf = (host) => JSON.parse(add("", host)).hooks;

test("each host gets a time-out past the deadline, and its fail-closed switch", () => {
  expect(hooksOf("claude-code").PreToolUse[0].hooks).toMatchObject([
    { timeout: 600, onFailure: "block", bindResolvedPaths: true },
  ]);
  expect(hooksOf("codex").PreToolUse[0].hooks).toMatchObject([{ timeout: 600, onFailure: "block" }]);
  expect(hooksOf("gemini").BeforeTool[0].hooks).toMatchObject([{ timeout: 600_000 }]);
  expect(JSON.parse(add("", "cursor"))).toMatchObject({
    version: 1,
    hooks: { preToolUse: [{ timeout: 600, failClosed: true }] },
  });
});

test("comments, numbers, line ends and other hooks survive, and installing again replaces the hook", () => {
  const lines = [
    "{",
    "\t// Mine.",
    '\t"id": 9007199254740993,',
    '\t"hooks": {"PreToolUse": [{"command": "lint"}]}',
    "}",
  ];
  const once = add(lines.join("\r\n"));
  expect(once).toContain(lines.slice(0, 3).join("\r\n"));
  expect(once).toContain('"lint"');
  expect(add(once)).toBe(once);
  expect(add(once, "claude-code", 900).match(/--deadline \d+/g)).toEqual(["--deadline 900"]);
});

test("an earlier hook leaves a group that it shared", () => {
  const hooks = [{ command: "lint" }, { command: "countersign hook claude-code" }];
  const [kept, ...rest] = JSON.parse(add(JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }))).hooks.PreToolUse;
  expect([kept, rest.length]).toEqual([{ hooks: [{ command: "lint" }] }, 1]);
});

test("of several earlier hooks one stays, and so does a line that also runs something else", () => {
  const group = (command) => JSON.stringify({ hooks: [{ command }] });
  const [ours, mixed] = ["countersign hook claude-code", "audit && countersign hook claude-code"];
  const { hooks } = JSON.parse(add(`{"hooks":{"PreToolUse":[\n${[ours, mixed, ours].map(group).join(",\n")}]}}`));
  expect(hooks.PreToolUse).toEqual([...hooksOf("claude-code").PreToolUse, JSON.parse(group(mixed))]);
});

test.each([
  ['{"disableAllHooks": true}', "would never run"],
  ['{"hooksConfig": {"enabled": false}}', "would never run"],
  ['{"hooksConfig": {"disabled": ["countersign"]}}', "would never run"],
  ['{"hooks": null}', "is a list"],
  ['{\n"a": }', "Line 2"],
  ["[]", "not an object"],
  ['{"hooks": {"PreToolUse": {}}}', "is a list"],
  ['{"hooks": {}, "hooks": {}}', "twice"],
])("%j is refused", (text, message) => {
  expect(() => add(text)).toThrow(message);
});

test.each([
  ["has moved", [process.execPath, "/gone/countersign.mjs"]],
  ["is killed", ["sh", "-c", "kill -9 $$"]],
])("Gemini CLI gets exit 2 and a message, on which it blocks, if the hook %s", (_, program) => {
  const [{ command }] = JSON.parse(withHook("", "gemini", program, { deadline: 1 })).hooks.BeforeTool[0].hooks;
  const { status, stderr } = spawnSync("bash", ["-c", command], { encoding: "utf8" });
  expect([status, stderr.trim() !== ""]).toEqual([2, true]);
});

test.each(HOST_NAMES)("installing for %s twice changes nothing", (host) => {
  expect(add(add("", host), host)).toBe(add("", host));
});

test("a path stays one word in the shell", () => {
  const keyFile = "/home/o'neil/$HOME and more";
  const { command } = JSON.parse(withHook("", "cursor", ["printf", "%s\n"], { keyFile, deadline: 1 })).hooks
    .preToolUse[0];
  expect(execFileSync("sh", ["-c", command], { encoding: "utf8" }).split("\n")).toContain(keyFile);
});
