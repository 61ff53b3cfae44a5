import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../../support/storage";

export const SERVER = join(ROOT, "node_modules/.cache/countersign-fault-server/server.mjs");

export async function setup() {
  const entryPoints = [join(import.meta.dirname, "server.ts")];
  await build({ entryPoints, outfile: SERVER, bundle: true, format: "esm", platform: "node", packages: "external" });
}
