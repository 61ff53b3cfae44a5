import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { compiled, rule, subject } from "@/lib/policy/testing/policies";
import { readCall } from "./call";

const root = realpathSync(mkdtempSync(join(tmpdir(), "countersign-links-")));
afterAll(() => rmSync(root, { recursive: true }));
for (const directory of ["project/src", "private/inner", "other"])
  mkdirSync(join(root, directory), { recursive: true });
writeFileSync(join(root, "private/a.txt"), "");
for (const [link, target] of Object.entries({
  "project/shared": `${root}/private`,
  "project/inner": "../private/inner",
  "project/dangling": "../private/new/b.txt",
  "project/chain": "dangling",
  "project/parent": "inner/../a.txt",
  "project/outside": "../other",
  "project/source": "src",
  "project/notes": ".env",
  "project/.env": "src/settings",
  "project/loop": "loop",
  alias: "project",
  "alias-of-alias": "alias",
})) {
  symlinkSync(target, join(root, link));
}

const read = (host, tool_name, tool_input, event) =>
  readCall(host, Buffer.from(JSON.stringify({ cwd: `${root}/project`, tool_name, tool_input, ...event })));
const under = (directory) => ({ op: "path_under", value: [`${root}/${directory}`] });

function decide({ capability, args }, project = "project") {
  const policy = compiled([
    rule("block", "*", { file_path: under("private") }),
    rule("block", "*", { paths: { ...under("private"), each: "any" } }),
    rule("warn", "*", { file_path: { op: "glob", value: "*/.env" } }),
    rule("allow", "*", { file_path: under(project) }),
    rule("require_approval", "*"),
  ]);
  return policy.evaluate(subject(capability, args)).decision;
}

test.each([
  ["shared/a.txt", "block"],
  ["shared/missing/b.txt", "block"],
  ["dangling", "block"],
  ["chain", "block"],
  ["parent", "block"],
  ["inner/../a.txt", "block"],
  ["missing/../shared/a.txt", "block"],
  ["outside/a.txt", "require_approval"],
  ["notes", "warn"],
  ["source/new.ts", "allow"],
  ["src/new.ts", "allow"],
])("%s gives %s, also in a project that lies under a link", (file_path, expected) => {
  for (const project of ["project", "alias", "alias-of-alias"]) {
    expect(decide(read("claude-code", "Write", { file_path }, { cwd: `${root}/${project}` }), project)).toBe(expected);
  }
});

test("a working directory behind a link does not hide the target", () => {
  expect(decide(read("claude-code", "Read", { file_path: "a.txt" }, { cwd: `${root}/project/shared` }))).toBe("block");
});

test("readings that the model supplies are dropped", () => {
  const { args } = read("claude-code", "Read", { file_path: "a", countersign_paths: { readings: [], links: {} } });
  expect(args).toEqual({ file_path: `${root}/project/a` });
});

test("a loop of links is denied", () => {
  expect(() => read("claude-code", "Read", { file_path: "loop" })).toThrow("loop of links");
});

test("the files of a patch are resolved", () => {
  const command = "*** Add File: src/a\n*** Update File: shared/a.txt";
  expect(decide(read("codex", "apply_patch", { command }))).toBe("block");
});

test("each name to which Claude Code binds the call is evaluated", () => {
  const resolved_paths = [`${root}/project/swapped`, `${root}/private/a.txt`];
  expect(decide(read("claude-code", "Read", { file_path: "swapped" }, { resolved_paths }))).toBe("block");
});

test.each([
  ["Q1%20report.md", "allow"],
  ["100%.md", "allow"],
  ["%2e%2E/other/a", "require_approval"],
  ["%73hared/a.txt", "block"],
  ["%252e%252e/private/a.txt", "block"],
  ["../private/%2e%2e/project/a", "block"],
])("Gemini CLI's %s gives %s", (file_path, expected) => {
  const call = read("gemini", "read_file", { file_path });
  expect(decide(call)).toBe(expected);
  expect(call.resolvedInput).toEqual({ file_path: join(root, "project", file_path) });
});

test.each([
  [String.raw`C:\work\app`, "src/../a.ts", String.raw`C:\work\app\a.ts`],
  [String.raw`C:\work\app`, "D:/b", String.raw`D:\b`],
  [String.raw`\\files\team`, "a", String.raw`\\files\team\a`],
  ["/c:/work", "a", String.raw`c:\work\a`],
])("in the Windows directory %s, %s is %s", (cwd, file_path, expected) => {
  expect(read("cursor", "Read", { file_path }, { cwd }).args).toEqual({ file_path: expected });
});

test("a Git Bash path on Windows is also read as a drive path", () => {
  const { args } = read("claude-code", "Read", { file_path: "/d/a" }, { cwd: "C:\\work" });
  expect(args.countersign_paths.readings).toEqual([{ file_path: "d:\\a" }]);
});

test("Cursor's empty cwd is the workspace root, or absent if there are several", () => {
  const getArgs = (workspace_roots) =>
    read("cursor", "Shell", { command: "ls", cwd: "" }, { cwd: "", workspace_roots }).args;
  expect(getArgs([root])).toEqual({ command: "ls", cwd: root });
  expect(getArgs(["/one", "/two"])).toEqual({ command: "ls" });
});
