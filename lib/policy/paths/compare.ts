import type { Truth } from "../operators/operator";
import type { Subject } from "../policy";
import { composeText } from "../unicode";
import { normalizePosixPath, normalizeWindowsPath } from "./normalize";

/**
 * A path in the form that is compared: `/a/b`, `C:/A/B` or `//SERVER/SHARE/A`, in Unicode NFC, with no trailing
 * slash. The POSIX root is the empty string.
 */
export type PathKey = string;

export type PathLinks = NonNullable<Subject["links"]>;

/** An 8.3 name such as `PROGRA~1`, which may stand for any long name. */
const SHORT_NAME = /^[^.]{1,6}~\d{1,6}(\.[^.]{1,3})?$/;

export function isWindowsKey(key: PathKey): boolean {
  return key[1] === "/" || (key !== "" && key[0] !== "/");
}

/** As NTFS does it: one character for one, so `ß` stays. */
function convertToUpperCase(text: string): string {
  const upper = text.toUpperCase();
  if (upper.length === text.length) return upper;
  return text.replace(/./gsu, (letter) =>
    letter.toUpperCase().length === letter.length ? letter.toUpperCase() : letter,
  );
}

/** No key if `path` is not absolute, and two for `//server/share`, which is absolute on both kinds of system. */
export function getPathKeys(path: string): PathKey[] {
  const [posix, windows] = [normalizePosixPath(path), normalizeWindowsPath(path)];
  const keys = posix === undefined ? [] : [composeText(posix)];
  if (windows !== undefined) keys.push(convertToUpperCase(composeText(windows)).replaceAll("\\", "/"));
  return keys.map((key) => (key.endsWith("/") ? key.slice(0, -1) : key));
}

function hasPrefix(path: PathKey, directory: PathKey): boolean {
  return directory === "" || (path.startsWith(directory) && (path[directory.length] ?? "/") === "/");
}

/** Whether `path` is or lies under `directory`. Unevaluable if that depends on what an 8.3 name stands for. */
export function isUnderDirectory(path: PathKey, directory: PathKey): Truth {
  if (hasPrefix(path, directory)) return true;
  if (!isWindowsKey(directory) || !isWindowsKey(path)) return false;
  if (!path.includes("~") && !directory.includes("~")) return false;
  const expected = directory.split("/");
  const actual = path.split("/", expected.length);
  const mayBeEqual = (name: string, index: number): boolean =>
    name === expected[index] || (index > 0 && (SHORT_NAME.test(name) || SHORT_NAME.test(expected[index]!)));
  return actual.length === expected.length && actual.every(mayBeEqual) ? null : false;
}

export function resolveLinks(path: PathKey, links: PathLinks): PathKey {
  const found = links.find(([link]) => hasPrefix(path, link));
  return found ? found[1] + path.slice(found[0].length) : path;
}
