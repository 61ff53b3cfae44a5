import { hostCatalog } from "@/lib/contracts/hosts";
import type { Starter } from "./starter";

export const codingAgent: Starter = {
  id: "coding-agent",
  title: "A coding agent",
  description: "Reads and edits are free inside the project's folder; searches, commands and sites need a reviewer.",
  catalog: hostCatalog("claude-code"),
  policy: `# Replace /srv/project with the directory that the agent works in, such as 'C:\\work\\app'.
rules:
  - id: sensitive-files
    match:
      capability: "claude-code.*"
      args:
        file_path:
          op: regex
          value: '(?i).*([/\\\\]\\.(env[^/]*|ssh|aws|git|claude|husky|mcp\\.json|npmrc|netrc|pypirc)[. ]*([/\\\\:].*)?|\\.env[. ]*(:.*)?)'
          or_absent: false
    effect: require_approval
    reason: This file may hold secrets, or decide what runs.

  - id: key-files
    match:
      capability: "claude-code.*"
      args:
        file_path:
          op: regex
          value: '(?i).*(\\.(pem|key|p12|pfx|jks)|[/\\\\](id_(rsa|ecdsa|ed25519)|credentials\\.json))[. ]*(:.*)?'
          or_absent: false
    effect: require_approval
    reason: This file may hold a private key.

  - id: read-project
    match:
      capability: claude-code.Read
      args: &in-project
        file_path: { op: path_under, value: [/srv/project] }
    effect: allow

  - id: edit-project
    match: { capability: claude-code.Edit, args: *in-project }
    effect: allow

  - id: write-project
    match: { capability: claude-code.Write, args: *in-project }
    effect: allow

  - id: harmless-commands
    match:
      capability: claude-code.Bash
      args:
        command: { op: command_in, value: [git status, pwd, ls] }
    effect: allow

  # Not ls, which in PowerShell can list the environment's values.
  - id: harmless-powershell-commands
    match:
      capability: claude-code.PowerShell
      args:
        command: { op: command_in, value: [git status, Get-Location] }
    effect: allow

  - id: no-privileges
    match:
      capability: "claude-code.*"
      args:
        command:
          # A line that cannot be read passes this rule and goes to a reviewer.
          { op: command_has_literal, value: [sudo, doas, su, gsudo, runas], or_absent: false }
    effect: block
    reason: The agent does not get more rights than it was started with.

  - id: documentation
    match:
      capability: claude-code.WebFetch
      args:
        url: { op: host_in, value: [developer.mozilla.org, nodejs.org] }
    effect: allow

  # These touch only the conversation.
  - { id: to-do-list, match: { capability: claude-code.TodoWrite }, effect: allow }
  - { id: task-list, match: { capability: "claude-code.Task[CGLU]*" }, effect: allow }
  - { id: planning, match: { capability: "claude-code.E*PlanMode" }, effect: allow }
  - { id: questions, match: { capability: claude-code.AskUserQuestion }, effect: allow }
  - { id: tool-search, match: { capability: claude-code.ToolSearch }, effect: allow }
  - { id: user-messages, match: { capability: claude-code.SendUserMessage }, effect: allow }
  - { id: notifications, match: { capability: claude-code.ReadNotifications }, effect: allow }
  - { id: subagent-results, match: { capability: claude-code.SubagentHandback }, effect: allow }
  - { id: mcp-startup, match: { capability: claude-code.WaitForMcpServers }, effect: allow }
  - { id: onboarding, match: { capability: claude-code.ShowOnboardingRolePicker }, effect: allow }
  - { id: end-of-conversation, match: { capability: claude-code.EndConversation }, effect: allow }

  - id: everything-else
    match: { capability: "claude-code.*" }
    effect: require_approval
    reason: This may reach beyond the project's files.

tests:
  - { capability: claude-code.Edit, args: { file_path: /srv/project/main.ts }, expect: allow }
  - { capability: claude-code.Read, args: { file_path: /srv/project/.env }, expect: require_approval }
  - { capability: claude-code.Write, args: { file_path: /srv/project/.mcp.json, content: "" }, expect: require_approval }
  - { capability: claude-code.Read, args: { file_path: /srv/project/../other/a }, expect: require_approval }
  - { capability: claude-code.Bash, args: { command: git status }, expect: allow }
  - { capability: claude-code.Bash, args: { command: git status && git push }, expect: require_approval }
  - { capability: claude-code.Bash, args: { command: env sudo id }, expect: block, rule: no-privileges }
  - { capability: claude-code.Monitor, args: { command: sudo dmesg -w }, expect: block, rule: no-privileges }
  - { capability: claude-code.Bash, args: { command: 'find "$PWD" -name "*sudo*"' }, expect: require_approval }
  - { capability: claude-code.PowerShell, args: { command: 'git status .\\; del a' }, expect: require_approval }
  - { capability: claude-code.Bash, args: { command: id, file_path: /srv/project/a }, expect: require_approval }
  - { capability: claude-code.WebFetch, args: { url: "https://example.com/" }, expect: require_approval }
`,
};
