import { expect, test } from "vitest";
import { indexCatalog } from "../catalog";
import { judge } from "../judge";
import { parseCatalog } from "../parse-catalog";
import { compiled, subject } from "../testing/policies";
import { codingAgent } from "./coding-agent";

const catalog = indexCatalog([parseCatalog(codingAgent.catalog).namespace]);
const policy = compiled(codingAgent.policy.replace("[/srv/project]", String.raw`[/srv/project, 'C:\work\app']`));
const decide = (tool, args) => judge(catalog, policy, subject(`claude-code.${tool}`, args)).decision;

test.each([
  ["Bash", 'find "$PWD" -name "*sudo*"', "require_approval"],
  ["Bash", "$PYTHON -m pytest -k sudo", "require_approval"],
  ["Bash", "$EDITOR 'a; sudo id'", "require_approval"],
  ["Bash", "ls sudo", "allow"],
  ["Bash", "sudo id", "block"],
  ["Bash", "$PYTHON a.py && su''do id", "block"],
  ["Bash", "find . -name '*.log' -delete", "require_approval"],
  ["Bash", "git diff --output=notes.txt", "require_approval"],
  ["PowerShell", "pwd; git status", "allow"],
  ["PowerShell", "ls env:", "require_approval"],
  ["PowerShell", "SUDO.exe id", "block"],
])("%s: %s gives %s", (tool, command, expected) => {
  expect(decide(tool, { command })).toBe(expected);
});

test.each([
  ["/srv/project/certs/server.pem", "require_approval"],
  ["/srv/project/src/credentials.ts", "allow"],
  [String.raw`C:\work\app\a.ts`, "allow"],
  [String.raw`C:\work\app\.gitignore`, "allow"],
  [String.raw`C:\work\other\a.ts`, "require_approval"],
  [String.raw`C:\work\app\.GIT.\config`, "require_approval"],
  [String.raw`C:\work\app\.npmrc::$DATA`, "require_approval"],
  [String.raw`C:\work\app\prod.env.`, "require_approval"],
])("a read of %s gives %s", (file_path, expected) => {
  expect(decide("Read", { file_path })).toBe(expected);
});

test("a tool that stays in the conversation is allowed, and one that sends data elsewhere needs approval", () => {
  for (const tool of ["SendUserMessage", "SubagentHandback", "WaitForMcpServers"])
    expect(decide(tool, {})).toBe("allow");
  for (const tool of ["Artifact", "Projects", "SendUserFile", "RemoteTrigger", "LSP"]) {
    expect(decide(tool, {})).toBe("require_approval");
  }
});
