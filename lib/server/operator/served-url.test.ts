import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { readSettings } from "../config";
import { runAsOperator } from "./operate";
import { saveServedUrl } from "./served-url";

vi.mock("./run-locally", () => ({ runLocally: () => ["ran"] }));

const PUBLIC_URL = "https://countersign.example.com";
let home;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "countersign-home-"));
  mkdirSync(join(home, ".countersign/db"), { recursive: true });
  const variables = { HOME: home, COUNTERSIGN_DATA_DIR: "", DATABASE_URL: "", COUNTERSIGN_URL: PUBLIC_URL };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  vi.spyOn(globalThis, "fetch").mockRejectedValue(new TypeError("fetch failed"));
  vi.spyOn(console, "error").mockReturnValue();
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(home, { recursive: true });
});

const runFreeze = () => runAsOperator("freeze", {});
const serveAt = (url) => saveServedUrl(readSettings({ COUNTERSIGN_URL: url }));

test("with COUNTERSIGN_URL unreachable, the default directory is used only if it was last served there", async () => {
  await expect(runFreeze()).rejects.toThrow(/Nothing was done.*not last served at that address/);
  await serveAt(`${PUBLIC_URL}/`);
  expect(await runFreeze()).toBe("ran");
  await serveAt("https://staging.example.com");
  await expect(runFreeze()).rejects.toThrow(/Nothing was done/);
  await serveAt(PUBLIC_URL);
  await serveAt("");
  await expect(runFreeze()).rejects.toThrow(/Nothing was done/);
});

test.each(["http://localhost:3000", "http://127.0.0.1:3000", "http://[::1]:3000"])("or the URL is %s", async (url) => {
  vi.stubEnv("COUNTERSIGN_URL", url);
  expect(await runFreeze()).toBe("ran");
});

test("or COUNTERSIGN_DATA_DIR names it", async () => {
  vi.stubEnv("COUNTERSIGN_DATA_DIR", join(home, ".countersign"));
  expect(await runFreeze()).toBe("ran");
});
