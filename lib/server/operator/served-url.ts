// The data directory records the address that it is served at, for commands that cannot reach that address.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Problem } from "@/lib/contracts/problem";
import { LOOPBACK_HOSTS, type Settings } from "../config";
import { replacePrivateFile } from "../durable-file";
import { logger } from "../logger";

const FILE_NAME = "served-url.txt";

export async function saveServedUrl({ dataDir, publicUrl }: Settings): Promise<void> {
  const path = join(dataDir, FILE_NAME);
  await (publicUrl ? replacePrivateFile(path, publicUrl) : rm(path, { force: true })).catch((err: unknown) =>
    logger.warn({ err }, `${path} cannot be written`),
  );
}

/**
 * For a `url` at which no server answers. Its server may still be running on another machine, so the default directory
 * is used only if it was last served at `url`.
 */
export async function requireServedAt({ dataDir, isDefaultLocation }: Settings, url: string): Promise<void> {
  if (!isDefaultLocation || LOOPBACK_HOSTS.includes(new URL(url).hostname.replace(/^\[|\]$/g, ""))) return;
  if ((await readFile(join(dataDir, FILE_NAME), "utf8").catch(() => undefined)) === url) return;
  throw new Problem(
    "invalid_setup",
    `Nothing was done: no Countersign server answers at COUNTERSIGN_URL (${url}), and ${dataDir} was not last ` +
      "served at that address. Use that server's console, or run this command on its machine. " +
      `To act on ${dataDir}, set COUNTERSIGN_DATA_DIR to it.`,
  );
}
