import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

// The headless shell draws no browser window, and so takes less CPU.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

async function findBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const installed = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const found = process.env.COUNTERSIGN_TEST_BROWSER || installed;
  if (found) return found;
  if (process.platform !== "linux") throw new Error("Set COUNTERSIGN_TEST_BROWSER to the path of Chrome or Chromium.");
  return (await import("@sparticuz/chromium")).default.executablePath();
}

export async function launchOptions() {
  return { executablePath: await findBrowser(), args: OFFLINE_FLAGS };
}
