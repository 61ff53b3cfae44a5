import { MAX_SHELL_LINE_LENGTH } from "../limits";
import type { Subject } from "../policy";
import { parseBash } from "./bash";
import type { Dialect, ParsedLine } from "./invocation";
import { parsePowerShell } from "./powershell";

const POWERSHELL_TOOL = /[.:_-](powershell|pwsh)$/i;
/** On Windows these tools run PowerShell, unless the user has configured another shell. */
const PLATFORM_SHELL_TOOLS = new Set(["codex.Bash", "cursor.Shell", "gemini.run_shell_command"]);
const WINDOWS_DIRECTORY = /^([a-z]:[\\/]|\\\\)/i;

/** The shells that may run the command line of `subject`. */
export function getDialects(subject: Subject | undefined): Dialect[] {
  if (!subject) return ["bash"];
  if (POWERSHELL_TOOL.test(subject.capability)) return ["powershell"];
  const isAmbiguous =
    PLATFORM_SHELL_TOOLS.has(subject.capability) && WINDOWS_DIRECTORY.test(subject.context?.resource ?? "");
  return isAmbiguous ? ["powershell", "bash"] : ["bash"];
}

/** Undefined for a line that is too long or cannot be read. The time is linear in the length of `text`. */
export function parseLine(text: string, dialect: Dialect): ParsedLine | undefined {
  if (text.length > MAX_SHELL_LINE_LENGTH || text.includes("\0")) return undefined;
  return dialect === "bash" ? parseBash(text) : parsePowerShell(text);
}
