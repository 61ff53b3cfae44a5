import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  // On PostgreSQL only the main flows run: sign in, approve, publish and audit. The integration tests cover the rest there.
  grep: process.env.COUNTERSIGN_TEST_DATABASE_URL ? /@postgres/ : undefined,
  // Each worker runs a server and a browser of its own.
  workers: 2,
  // A retry would hide a race.
  retries: 0,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: { viewport: { width: 1440, height: 900 }, screenshot: "only-on-failure" },
});
