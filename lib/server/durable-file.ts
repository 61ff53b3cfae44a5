import { randomUUID } from "node:crypto";
import { chown, link, mkdir, open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

/** Flushes a file, or a folder's list of names, to the disk. */
export async function syncPath(path: string): Promise<void> {
  const handle = await open(path, "r");
  await handle.sync().finally(() => handle.close());
}

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}

/** Creates a file that only its owner can read: whole or not at all, and never over another. */
export function createPrivateFile(path: string, text: string): Promise<void> {
  return writeAside(path, text, (scratch) => link(scratch, path));
}

/** Like `createPrivateFile`, but takes the place of an existing file, through a symbolic link and with its owner. */
export async function replacePrivateFile(path: string, text: string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const earlier = await stat(target).catch(() => undefined);
  await writeAside(target, text, async (scratch) => {
    // A command run as root must not lock the server out of its own file.
    if (earlier && earlier.uid !== (await stat(scratch)).uid) await chown(scratch, earlier.uid, earlier.gid);
    await rename(scratch, target);
  });
}

async function writeAside(path: string, text: string, install: (scratch: string) => Promise<void>): Promise<void> {
  await makePrivateFolder(dirname(path));
  const scratch = `${path}.${randomUUID()}`;
  try {
    await writeFile(scratch, text, { mode: 0o600, flush: true });
    await install(scratch);
  } finally {
    await rm(scratch, { force: true });
  }
  await syncPath(dirname(path));
}
