import { rmSync } from "node:fs";
import { build } from "esbuild";

const options = {
  outExtension: { ".js": ".mjs" },
  bundle: true,
  // Each command loads only its own code, so that the offline ones start quickly.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node26",
  packages: "external",
  sourcemap: true,
  logLevel: "warning",
};

rmSync("dist", { recursive: true, force: true });
await build({
  ...options,
  entryPoints: {
    cli: "lib/cli/main.ts",
    "embedded-worker": "lib/server/db/embedded/worker.ts",
    "policy-worker": "lib/server/policy-thread/worker.ts",
  },
  outdir: "dist",
});
// One file, as a hook starts before every tool call.
await build({ ...options, splitting: false, entryPoints: { hook: "lib/hooks/main.ts" }, outdir: "dist" });
// Built apart, so that the SDK can share no chunk with the server.
await build({
  ...options,
  entryPoints: {
    index: "lib/sdk/index.ts",
    loop: "lib/sdk/loop.ts",
    ai: "lib/sdk/adapters/ai.ts",
    langchain: "lib/sdk/adapters/langchain.ts",
    "openai-agents": "lib/sdk/adapters/openai-agents.ts",
  },
  outdir: "dist/sdk",
});
