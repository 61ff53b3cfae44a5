import { build } from "esbuild";
import { expect, it } from "vitest";
import { ROOT } from "../support/storage";

/** The project's files that an entry point holds, and what else loading it loads. */
async function loadedBy(entry) {
  const options = { bundle: true, write: false, metafile: true, format: "esm", platform: "node", packages: "external" };
  const { metafile } = await build({ ...options, absWorkingDir: ROOT, entryPoints: [entry] });
  const [{ imports }] = Object.values(metafile.outputs);
  const eager = imports.filter(({ kind }) => kind !== "dynamic-import").map(({ path }) => path);
  return { files: Object.keys(metafile.inputs), modules: [...new Set(eager)].sort() };
}

it.each([
  ["lib/sdk/client.ts", ["node:http"]],
  ["lib/sdk/index.ts", ["node:crypto", "node:http", "safe-stable-stringify"]],
])("%s loads no server code and nothing heavy", async (entry, expected) => {
  const { files, modules } = await loadedBy(entry);
  expect(files.filter((file) => !/^lib\/(sdk|json|contracts)\//.test(file))).toEqual([]);
  expect(modules).toEqual(expected);
});
