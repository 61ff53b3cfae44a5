import { randomBytes } from "node:crypto";
import { createWriteStream, existsSync, mkdirSync } from "node:fs";
import { mkdir, readdir, rename, rmdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { Problem } from "@/lib/contracts/problem";
import type { Piece } from "@/lib/evidence/pieces";
import { makePrivateFolder, syncPath } from "@/lib/server/durable-file";
import type { BackupEncoder } from "@/lib/server/services/backup/encryption";
import { filesOf } from "@/lib/server/services/export/files";
import { zipOf } from "@/lib/server/services/export/zip";
import { deleteOnExit } from "../temporary-path";

/** Writes an export beside `out` and moves it there once it is whole. Nothing but an empty folder is ever replaced. */
export async function saveExport(
  out: string,
  shape: "zip" | "file" | "folder",
  pieces: AsyncIterable<Piece>,
  encode?: BackupEncoder,
): Promise<void> {
  const path = resolve(out);
  const scratch = `${path}.${randomBytes(4).toString("hex")}.partial`;
  if (existsSync(path) && !(shape === "folder" && (await isEmptyFolder(path)))) {
    throw new Problem("already_exists", `${out} already exists. It is never overwritten: choose another path.`);
  }
  using cleanup = deleteOnExit(scratch);
  let createdDirectory: string | undefined;
  try {
    createdDirectory = await mkdir(dirname(path), { recursive: true });
    // Fails here, before the export is logged, if the place cannot be written.
    await (shape === "folder" ? makePrivateFolder(scratch) : writeFile(scratch, "", { mode: 0o600 }));
    if (shape === "zip") await write(zipOf(pieces), scratch);
    else {
      for await (const file of filesOf(pieces)) {
        const content = encode ? await encode(file.content) : file.content;
        await write(content, shape === "folder" ? join(scratch, file.path) : scratch);
      }
    }
    // Renaming would replace a file that appeared meanwhile, so the name is claimed first.
    if (shape !== "folder") await writeFile(path, "", { flag: "wx" });
    await rename(scratch, path);
    await syncPath(dirname(path));
  } catch (error) {
    cleanup[Symbol.dispose]();
    if (createdDirectory) await removeEmptyDirectories(dirname(path), createdDirectory);
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new Problem("invalid_request", `Cannot write ${out}: ${error.message}`);
  }
}

/** Removes `directory` and its parents up to `outermost`, unless something else has been put in them. */
async function removeEmptyDirectories(directory: string, outermost: string): Promise<void> {
  for (; directory.startsWith(outermost); directory = dirname(directory)) await rmdir(directory).catch(() => undefined);
}

function isEmptyFolder(path: string): Promise<boolean> {
  return readdir(path).then(
    (names) => names.length === 0,
    () => false,
  );
}

function write(content: AsyncIterable<Uint8Array>, path: string): Promise<void> {
  // No waiting before the pipeline is set up: an error in `content` must find its listener.
  mkdirSync(dirname(path), { recursive: true });
  return pipeline(content, createWriteStream(path, { mode: 0o600, flush: true }));
}
