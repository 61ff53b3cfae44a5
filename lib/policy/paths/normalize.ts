// Lexical normalization of POSIX and Windows paths, with the same result on every platform.

/** `\\?\C:\`, `\\.\C:\` and `\\localhost\C$\` are all `C:\`. */
const DRIVE_ROOT =
  /^(?:(?:[\\/]{2}[?.][\\/])?([a-z]):[\\/]|[\\/]{2}(?:localhost|127\.0\.0\.1)[\\/]([a-z])\$(?![^\\/]))/i;
const UNC_ROOT = /^[\\/]{2}(?:[?.][\\/]UNC[\\/])?(?![?.][\\/])([^\\/]+)[\\/]+([^\\/]+)/i;
const DEVICE_NAME = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** Resolves `.`, `..` and doubled slashes. Undefined for a relative path, a NUL, or `..` beside a backslash. */
export function normalizePosixPath(path: string): string | undefined {
  if (!path.startsWith("/") || /\0|\\\.\.|\.\.\\/.test(path)) return undefined;
  const segments: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return `/${segments.join("/")}`;
}

/** The name that Windows opens for `segment`: without a stream name and without trailing dots and spaces. */
function trimWindowsName(segment: string): string {
  let end = segment.includes(":") ? segment.indexOf(":") : segment.length;
  while (segment[end - 1] === "." || segment[end - 1] === " ") end--;
  return segment.slice(0, end);
}

/**
 * Gives `C:\a\b` or `\\server\share\a`. Undefined unless `path` starts with a drive or a share, and for a device such
 * as `COM1` or a name such as `.. `, which Windows APIs resolve in different ways.
 */
export function normalizeWindowsPath(path: string): string | undefined {
  const drive = DRIVE_ROOT.exec(path);
  const root = drive ?? UNC_ROOT.exec(path);
  if (!root || path.includes("\0")) return undefined;
  const segments: string[] = [];
  for (const segment of path.slice(root[0].length).split(/[\\/]/)) {
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") {
      const name = trimWindowsName(segment);
      if (name === "" || DEVICE_NAME.test(name)) return undefined;
      segments.push(name);
    }
  }
  if (drive) return `${(drive[1] ?? drive[2]!).toUpperCase()}:\\${segments.join("\\")}`;
  const share = [root[1]!, root[2]!].map(trimWindowsName);
  return share.includes("") ? undefined : `\\\\${[...share, ...segments].join("\\")}`;
}

/** Whether a POSIX program, to which `C:/../x` is a relative path, would leave its working directory. */
export function escapesAsRelativePath(path: string): boolean {
  let depth = 0;
  return path.split("/").some((segment) => {
    if (segment === "..") return --depth < 0;
    if (segment !== "" && segment !== ".") depth++;
    return false;
  });
}
