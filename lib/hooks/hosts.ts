import type { HostName } from "@/lib/contracts/hosts";
import type { JsonObject } from "@/lib/json/value";

export interface Leave {
  warning: string | undefined;
  /** The arguments as they were judged, if their `file_path` is not as the call wrote it. */
  resolved: JsonObject | undefined;
}

/** How one coding agent wants to be answered and configured. */
interface Host {
  /** Its settings file, under a project or the home folder. */
  file: string;
  /** The variable that moves the home folder's file, and the file's path under it. */
  movedBy?: [variable: string, file: string];
  event: string;
  /** Seconds. Without `--deadline`, the hook assumes that the host's own default time-out applies. */
  defaultDeadline: number;
  deny(reason: string): JsonObject;
  /** Leaves the call to the host's own permission flow, so it never says "allow". Undefined: print nothing. */
  pass(leave: Leave): JsonObject | undefined;
  /** The item to add to the event's list. */
  entry(command: string, timeoutSeconds: number): JsonObject;
  /** Top-level settings that the file must have. */
  preamble?: JsonObject;
  /** What the user still has to do after installing. */
  afterwards: string;
}

/** Gemini CLI runs the tool after exit 1, which is how Node ends when the package has moved. */
export const OR_BLOCK = " || exit 2";

const notice = ({ warning }: Leave): JsonObject | undefined =>
  warning === undefined ? undefined : { systemMessage: warning };

const forEveryTool = (handler: JsonObject): JsonObject => ({ matcher: ".*", hooks: [{ type: "command", ...handler }] });

const preToolUse = {
  event: "PreToolUse",
  defaultDeadline: 570,
  deny: (reason: string): JsonObject => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  }),
  pass: notice,
};

export const HOSTS: Record<HostName, Host> = {
  "claude-code": {
    ...preToolUse,
    file: ".claude/settings.json",
    movedBy: ["CLAUDE_CONFIG_DIR", "settings.json"],
    // With bindResolvedPaths, a link that is swapped while a reviewer decides fails the call.
    entry: (command, timeout) => forEveryTool({ command, timeout, onFailure: "block", bindResolvedPaths: true }),
    afterwards: "Restart Claude Code.",
  },
  codex: {
    ...preToolUse,
    file: ".codex/hooks.json",
    movedBy: ["CODEX_HOME", "hooks.json"],
    entry: (command, timeout) => forEveryTool({ command, timeout, onFailure: "block" }),
    afterwards: "Open /hooks in Codex and trust the hook. Until then Codex skips it.",
  },
  gemini: {
    file: ".gemini/settings.json",
    movedBy: ["GEMINI_CLI_HOME", ".gemini/settings.json"],
    event: "BeforeTool",
    defaultDeadline: 50,
    deny: (reason) => ({ decision: "deny", reason }),
    // Left with a relative path, it may search the workspace and edit another file of that name.
    // It takes tool_input for all of the arguments.
    pass: (leave) =>
      leave.resolved
        ? { ...notice(leave), hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: leave.resolved } }
        : notice(leave),
    entry: (command, timeout) =>
      forEveryTool({
        name: "countersign",
        command: process.platform === "win32" ? command : command + OR_BLOCK,
        timeout: timeout * 1000,
      }),
    afterwards: "Restart Gemini CLI. It runs no hook in a folder that you have not trusted.",
  },
  cursor: {
    file: ".cursor/hooks.json",
    event: "preToolUse",
    defaultDeadline: 25,
    deny: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
    // With failClosed, Cursor takes silence for a failure, but not an object without a verdict.
    pass: ({ warning }) => ({ ...(warning && { user_message: warning, agent_message: warning }) }),
    entry: (command, timeout) => ({ command, timeout, failClosed: true }),
    preamble: { version: 1 },
    afterwards: "Restart Cursor.",
  },
};
