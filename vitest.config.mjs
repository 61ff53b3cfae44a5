import { defineConfig } from "vitest/config";

const project = (name, include, options = {}) => ({ extends: true, test: { name, include, ...options } });

// These test clients, file formats and the manual, so a second run on PostgreSQL would only repeat them.
const DATABASE_INDEPENDENT =
  "tests/integration/{backup-encryption,examples,hooks,large-policy,loop-library,loop-providers,mail-oauth,manual*,mcp*,node-version,openapi,sdk*,verify*}.test.ts";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    testTimeout: 20_000,
    // Most tests wait for a server or a command, so even two cores have room for two at once.
    maxWorkers: 2,
    projects: [
      project("unit", ["{lib,components,bench}/**/*.test.{ts,tsx}"]),
      project("integration", ["tests/integration/**/*.test.ts"], {
        exclude: process.env.COUNTERSIGN_TEST_DATABASE_URL ? [DATABASE_INDEPENDENT] : [],
        testTimeout: 90_000,
        hookTimeout: 90_000,
      }),
      project("faults", ["tests/faults/**/*.test.ts"], {
        globalSetup: "tests/faults/support/build-server.ts",
        setupFiles: "tests/faults/support/each-test.ts",
        testTimeout: 180_000 + 20_000 * Number(process.env.FAULT_ROUNDS || 0),
        hookTimeout: 90_000,
      }),
      project("package", ["tests/package/**/*.test.ts"], { testTimeout: 300_000, hookTimeout: 1_200_000 }),
      project("vectors", ["tests/vectors/**/*.test.ts"], { testTimeout: 90_000, hookTimeout: 90_000 }),
    ],
  },
});
