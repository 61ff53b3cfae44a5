import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, parse, resolve, sep } from "node:path";

/** Linux follows as many before it fails with ELOOP. */
const MAX_LINK_HOPS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

/** Undefined if `path` is missing or cannot be read, in which case the host cannot follow it either. */
function readRealPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

function readLinkTarget(path: string): string | undefined {
  try {
    return lstatSync(path).isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Returns the names that the absolute `path` resolves through, its real path last, and records each link on the way
 * in `links`. The file need not exist, and a dangling link is followed, since a write would create its target.
 */
export function followLinks(path: string, links: Map<string, string>): string[] {
  if (readRealPath(path) === path) return [path];
  const names: string[] = [];

  function walk(start: string, suffix: string): string {
    const { root } = parse(start);
    const segments = start.slice(root.length).split(SEPARATOR);
    let [written, real] = [root, root];
    // The empty segment resolves the root, which may be a substituted or mapped drive.
    for (const [index, segment] of ["", ...segments].entries()) {
      const getRest = (): string => [...segments.slice(index), suffix].join(sep);
      const candidate = join(real, segment);
      const target = readLinkTarget(candidate);
      if (target === undefined) {
        // This also gives the stored letter case and the long form of an 8.3 name.
        const existing = readRealPath(candidate);
        if (existing === undefined) return resolve(candidate, `.${sep}${segments.slice(index).join(sep)}`);
        real = existing;
      } else {
        if (names.length >= MAX_LINK_HOPS) throw new Error(`The path ${JSON.stringify(path)} has a loop of links.`);
        // Not joined, as that would remove a `..` that follows another link.
        const next = isAbsolute(target) ? target : dirname(candidate) + sep + target;
        names.push(resolve(next + sep + getRest()));
        real = walk(next, getRest());
      }
      written = segment === ".." ? real : join(written, segment);
      if (real !== candidate) links.set(written, real).set(candidate, real);
    }
    return real;
  }

  const real = walk(path, "");
  return [...names, real];
}
