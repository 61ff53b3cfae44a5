import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** A path inside the installed package, whether this code runs from lib/ or from dist/. */
export function packagePath(...segments: string[]): string {
  let folder = import.meta.dirname;
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...segments);
}
