import { createRequire } from "node:module";

export const requirePeer: NodeJS.Require = createRequire(import.meta.url);

/** Peers are no dependency of ours. They are found through `NODE_PATH`, or after `npm install --no-save`. */
export function findPeer(path: string): string | undefined {
  try {
    return requirePeer.resolve(path);
  } catch {
    console.log(`${path.split("/", 2).join("/")} is not installed: what needs it is skipped.`);
    return undefined;
  }
}
