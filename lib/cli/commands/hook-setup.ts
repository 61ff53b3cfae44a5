import { existsSync } from "node:fs";
import { chmod, mkdir, realpath, rename, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { HostName } from "@/lib/contracts/hosts";
import { Problem } from "@/lib/contracts/problem";
import { HOSTS } from "@/lib/hooks/hosts";
import { parseDeadline } from "@/lib/hooks/options";
import { withHook } from "@/lib/hooks/settings";
import { digestOfBytes } from "@/lib/json/canonical";
import { apiKeyOf, serverUrl } from "@/lib/sdk/settings";
import { asUsage, readTextFile } from "../io";

export interface SetupOptions {
  deadline: string;
  project?: string | true;
}

const PRIVATE = 0o600;

/** By absolute paths: a host that cannot find the hook on its PATH runs the tool unchecked. */
async function thisProgram(): Promise<string[]> {
  return [process.execPath, await realpath(process.argv[1]!)];
}

/** Replaces the file in one step, through a link if it is one. */
async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const exists = existsSync(path);
  const target = exists ? await realpath(path) : path;
  const kept = mode ?? (exists ? (await stat(target)).mode : undefined);
  const draft = `${target}.${process.pid}.tmp`;
  await writeFile(draft, text, { mode: kept, flag: "wx" });
  if (kept !== undefined) await chmod(draft, kept);
  await rename(draft, target);
}

export async function printHook(host: HostName, options: SetupOptions): Promise<void> {
  const deadline = await asUsage(() => parseDeadline(options.deadline));
  process.stdout.write(withHook("", host, await thisProgram(), { deadline }));
  console.error(`Add this to ${HOSTS[host].file}. The hook reads COUNTERSIGN_URL and COUNTERSIGN_API_KEY.`);
}

export async function installHook(host: HostName, { project, ...options }: SetupOptions): Promise<void> {
  const [deadline, server, key] = await asUsage(
    () => [parseDeadline(options.deadline), serverUrl(), apiKeyOf()] as const,
  );
  const { file, movedBy, afterwards } = HOSTS[host];
  const moved = movedBy && process.env[movedBy[0]];
  const ownFile = moved ? resolve(moved, movedBy[1]) : join(homedir(), file);
  const path = project === undefined ? ownFile : resolve(project === true ? "." : project, file);
  // One for each settings file, so that two projects can be two agents.
  const keyFile = join(homedir(), ".config/countersign", `${host}-${digestOfBytes(path).slice(-8)}.key`);

  const before = existsSync(path) ? await readTextFile(path) : "";
  const program = await thisProgram();
  const after = await asUsage(
    () => withHook(before, host, program, { server, keyFile, deadline }),
    `${path} was left as it is. `,
  );
  try {
    await replaceFile(keyFile, `${key}\n`, PRIVATE);
    await replaceFile(path, after);
  } catch (error) {
    throw new Problem("invalid_request", `The hook was not installed: ${(error as Error).message}`);
  }
  console.log(`The hook is in ${path}, and its key in ${keyFile}.\n${afterwards}`);
}
