import { homedir } from "node:os";
import { expect, test } from "vitest";
import { HOST_NAMES, hostCatalog } from "@/lib/contracts/hosts";
import { parseCatalog } from "@/lib/policy/parse-catalog";
import { readCall } from "./call";

const read = (host, event) => readCall(host, Buffer.from(JSON.stringify({ cwd: "/srv/app", ...event })));
const argsOf = (host, tool_name, tool_input) => read(host, { tool_name, tool_input }).args;

test.each([
  ["src/a.ts", "/srv/app/src/a.ts"],
  ["../other/a", "/srv/other/a"],
  ["/srv/app/./.env/", "/srv/app/.env"],
  ["~/.ssh/config", `${homedir()}/.ssh/config`],
])("the path %s is judged as %s", (given, judged) => {
  expect(argsOf("claude-code", "Read", { file_path: given })).toEqual({ file_path: judged });
});

test.each([" /etc/hosts", "~root/a", "file:///etc/hosts", ".env ", ".e\0nv"])(
  "%j is refused as ambiguous",
  (file_path) => {
    expect(() => argsOf("gemini", "read_file", { file_path })).toThrow("ambiguous");
  },
);

test("a % escape is part of the name for a host that does not decode it", () => {
  expect(argsOf("claude-code", "Read", { file_path: "a%20b" })).toEqual({ file_path: "/srv/app/a%20b" });
});

test("a relative path needs one working folder", () => {
  const event = { cwd: "", tool_name: "Read", tool_input: { file_path: "a" } };
  expect(read("cursor", { ...event, workspace_roots: ["/one"] }).args.file_path).toBe("/one/a");
  expect(() => read("cursor", { ...event, workspace_roots: ["/one", "/two"] })).toThrow("no working folder");
});

test("a search names its folder, and other servers' tools keep their arguments", () => {
  expect(argsOf("claude-code", "Grep", { pattern: "a" })).toEqual({ pattern: "a", path: "/srv/app" });
  expect(argsOf("claude-code", "mcp__wiki__read", { path: "Home" })).toEqual({ path: "Home" });
});

test("a built-in tool that only a hand-written catalog knows has its paths resolved too", () => {
  expect(argsOf("claude-code", "MultiEdit", { file_path: "../a" })).toEqual({ file_path: "/srv/a" });
  const served = read("gemini", { tool_name: "page", tool_input: { path: "Home" }, mcp_context: {} });
  expect(served.args).toEqual({ path: "Home" });
});

test("a patch lists the files that it touches, whatever it claims", () => {
  const command = "*** Begin Patch\r\n*** Update File: a.ts\r\n*** Move to: ../b.ts\n+x\n  *** Delete File: /c\n";
  expect(argsOf("codex", "apply_patch", { command, paths: [] }).paths).toEqual(["/srv/app/a.ts", "/srv/b.ts", "/c"]);
});

test("Cursor's shell and MCP events are calls too", () => {
  const shell = read("cursor", { hook_event_name: "beforeShellExecution", command: "ls" });
  expect(shell).toMatchObject({ capability: "cursor.Shell", args: { command: "ls" } });
  const mcp = read("cursor", { hook_event_name: "beforeMCPExecution", tool_name: "find", tool_input: '{"q":1}' });
  expect(mcp).toMatchObject({ capability: "cursor.MCP:find", args: { q: 1 } });
});

test.each(HOST_NAMES)("the catalog of %s loads", (host) => {
  expect(parseCatalog(hostCatalog(host))).toMatchObject({ ok: true, namespace: { name: host } });
});
