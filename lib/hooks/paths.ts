import { homedir } from "node:os";
import nativePath, { win32 } from "node:path";
import { HOST_TOOLS, type HostName } from "@/lib/contracts/hosts";
import {
  MAX_PATH_LINKS,
  MAX_PATH_READINGS,
  PATH_READINGS_ARGUMENT,
  type PathReadings,
} from "@/lib/contracts/path-readings";
import { type JsonObject, member } from "@/lib/json/value";
import { normalizeWindowsPath } from "@/lib/policy/paths/normalize";
import { followLinks } from "./links";

const PATH_ARGUMENTS = [
  ...["file_path", "filePath", "notebook_path", "dir_path", "path"],
  ...["local_path", "download_path", "cwd", "working_directory"],
];
/** Hosts trim, drop or expand these, each in its own way. */
const AMBIGUOUS = /^(\s|~[^/]|file:|@)|\s$|\0/i;
const WINDOWS_ROOT = /^([a-z]:[\\/]|\\\\)/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to):/;
/** The longest path that Windows, the most generous system, accepts. */
const MAX_PATH_LENGTH = 32_767;

export interface ToolCall {
  host: HostName;
  tool: string;
  input: JsonObject;
  workingDirectory: string | undefined;
  /** Claude Code's `resolved_paths`. It fails the call if the path later resolves through any other name. */
  boundPaths: string[];
}

/** A Windows working directory means Windows paths, on whichever platform the payload is read. */
export function getPathApi(workingDirectory: string | undefined): typeof win32 {
  return WINDOWS_ROOT.test(workingDirectory ?? "") ? win32 : nativePath;
}

/** Keeps `..`, whose meaning depends on the links before it. */
function makeAbsolute(path: string, workingDirectory: string | undefined): string {
  if (path.length > MAX_PATH_LENGTH) throw new Error(`A path is longer than ${MAX_PATH_LENGTH} characters.`);
  const api = getPathApi(workingDirectory);
  if (AMBIGUOUS.test(api === win32 ? path.replace(/^~\\/, "~/") : path)) {
    throw new Error(`The path ${JSON.stringify(path)} is ambiguous. Give an absolute path.`);
  }
  if (path.startsWith("~")) return homedir() + path.slice(1);
  if (!api.isAbsolute(path) && workingDirectory === undefined) {
    throw new Error("The call names no working folder. Give an absolute path.");
  }
  // Windows removes `..` before it follows any link.
  if (api === win32) return api.resolve(workingDirectory ?? "", path);
  return api.isAbsolute(path) ? path : `${workingDirectory}/${path}`;
}

function listPatchedFiles(patch: string): string[] {
  // Codex trims by Unicode's idea of white space, which has one character more than JavaScript's.
  const lines = patch.split("\n").map((line) => line.replaceAll("\u0085", " ").trim());
  return lines.filter((line) => PATCHED_FILE.test(line)).map((line) => line.replace(PATCHED_FILE, "").trim());
}

/** Gemini CLI decodes a path not at all, once or repeatedly, depending on the tool, and keeps one that is malformed. */
function listDecodedPaths(path: string): string[] {
  const paths = [path];
  try {
    for (let next = decodeURIComponent(path); next !== paths.at(-1); next = decodeURIComponent(next)) {
      if (paths.push(next) > MAX_PATH_READINGS + 1) break;
    }
  } catch (error) {
    if (!(error instanceof URIError)) throw error;
  }
  return paths;
}

/** Every name that `path` may stand for: first the absolute path as written. */
function listPathNames(path: string, { host, workingDirectory }: ToolCall, links: Map<string, string>): string[] {
  const api = getPathApi(workingDirectory);
  const absolute = makeAbsolute(path, workingDirectory);
  const spellings = [api.resolve(absolute), absolute];
  if (host === "gemini") spellings.push(...listDecodedPaths(api.resolve(absolute)));
  // Win32 ignores trailing dots and stream names, but Node's own file system calls do not.
  if (api === win32 && /[. ](\\|$)|..:/.test(absolute)) spellings.push(normalizeWindowsPath(absolute) ?? absolute);
  // Git Bash writes C:\work as /c/work, and a host may convert it.
  if (api === win32 && /^\/[a-z]\//i.test(path)) spellings.push(`${path[1]}:${path.slice(2)}`);
  // Looking at a share would connect to its server before any rule has decided.
  const isReachable = (name: string): boolean =>
    api === nativePath && (!name.startsWith("\\\\") || api.parse(name).root === api.parse(workingDirectory ?? "").root);
  const names = [...new Set(spellings)].flatMap((name) => [
    api.resolve(name),
    ...(isReachable(name) ? followLinks(name, links) : []),
  ]);
  return [...new Set(names)];
}

/** A built-in tool's arguments with absolute paths, and the other readings of those paths if there are any. */
export function resolvePathArguments(call: ToolCall): { args: JsonObject; pathReadings: PathReadings | undefined } {
  const { host, tool, input, workingDirectory, boundPaths } = call;
  const args = { ...input };
  // Readings that the model wrote could mislead a reviewer.
  delete args[PATH_READINGS_ARGUMENT];
  const links = new Map<string, string>();
  const directoryArgument = HOST_TOOLS[host][tool]?.directoryArgument;
  if (directoryArgument && workingDirectory) args[directoryArgument] ??= workingDirectory;

  const namesByArgument = new Map<string, string[]>();
  for (const name of PATH_ARGUMENTS) {
    const path = member(args, name);
    if (typeof path !== "string") continue;
    // Cursor sends an empty `cwd` for the default directory, which is unknown in a workspace with several roots.
    if (path === "" && workingDirectory === undefined) delete args[name];
    else namesByArgument.set(name, [...new Set([...listPathNames(path, call, links), ...boundPaths])]);
  }
  const isPatch = tool === "apply_patch";
  const patchedFiles = isPatch && typeof args.command === "string" ? listPatchedFiles(args.command) : [];
  const patchedNames = patchedFiles.map((path) => listPathNames(path, call, links));

  const count = [...namesByArgument.values(), ...patchedNames].reduce((most, { length }) => Math.max(most, length), 1);
  if (count > MAX_PATH_READINGS + 1 || links.size > MAX_PATH_LINKS) {
    throw new Error("The call's paths resolve through too many links or escapes. Give real paths.");
  }
  const [written, ...readings] = Array.from({ length: count }, (_, index): JsonObject => {
    const selectName = (names: string[]): string => names[index] ?? names.at(-1)!;
    const paths = Object.fromEntries([...namesByArgument].map(([name, names]) => [name, selectName(names)]));
    return isPatch ? { ...paths, paths: patchedNames.map(selectName) } : paths;
  });
  return {
    args: { ...args, ...written },
    pathReadings: readings.length > 0 ? { readings, links: Object.fromEntries(links) } : undefined,
  };
}
