import { getPathKeys, isUnderDirectory, isWindowsKey, resolveLinks, type PathKey } from "../paths/compare";
import { escapesAsRelativePath, normalizePosixPath, normalizeWindowsPath } from "../paths/normalize";
import { listOf } from "../source/collections";
import { refine, text } from "../source/shapes";
import { quoted } from "../text";
import { anyOf, keepingLast, parsing, type Operator, type Truth } from "./operator";

const parsePath = keepingLast((path) => {
  const keys = getPathKeys(path);
  if (keys.length === 0) return undefined;
  return { keys, escapesOnPosix: !path.startsWith("/") && escapesAsRelativePath(path) };
});

function isUnderAny(paths: PathKey[], directories: PathKey[]): Truth {
  let truth: Truth = false;
  for (const path of paths) {
    for (const directory of directories) {
      const result = isUnderDirectory(path, directory);
      if (result) return true;
      if (result === null) truth = null;
    }
  }
  return truth;
}

const directoryShape = refine(text, (value, refuse) => {
  if (value.includes("*"))
    return refuse(`must be a folder, not the pattern ${quoted(value)}; all that lies under it matches`);
  return (
    normalizePosixPath(value) ??
    normalizeWindowsPath(value) ??
    refuse(`must be an absolute path such as /srv/app or C:\\work\\app, not ${quoted(value)}`)
  );
});

const pathUnder: Operator<string[]> = {
  kind: "opaque",
  joinable: true,
  operand: listOf(directoryShape, { least: 1 }),
  label: "is under",
  invertedLabel: "is not under",
  words: anyOf,
  expects: "an absolute path that names one file on every system",
  compile(values) {
    const directories = values.flatMap(getPathKeys);
    const hasPosixDirectory = !directories.every(isWindowsKey);
    return parsing(parsePath, ({ keys, escapesOnPosix }, subject) => {
      if (escapesOnPosix && hasPosixDirectory) return null;
      const links = subject?.links;
      if (!links) return isUnderAny(keys, directories);
      // A listed directory may itself lie behind a link, so both sides are resolved.
      const resolve = (key: PathKey): PathKey => resolveLinks(key, links);
      return isUnderAny(keys.map(resolve), directories.map(resolve));
    });
  },
  samples: (values) => [
    ...values.map((value) => value.replace(/[\\/]$/, "") + (value.startsWith("/") ? "/file" : "\\file")),
    "/elsewhere",
  ],
  includes(wide, narrow) {
    const directories = wide.flatMap(getPathKeys);
    return narrow.every((value) => isUnderAny(getPathKeys(value), directories) === true);
  },
};

export const pathOperators = { path_under: pathUnder };
