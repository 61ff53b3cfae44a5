import { createReadStream } from "node:fs";
import { type FileHandle, open, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { Problem } from "@/lib/contracts/problem";
import { BundleFault } from "@/lib/evidence/bundle/fault";
import type { BundleSource } from "@/lib/evidence/bundle/source";
import { type BundleReport, verifyBundle } from "@/lib/evidence/bundle/verify";
import type { Archive } from "@/lib/evidence/bundle/zip";
import { EvidenceError } from "@/lib/evidence/error";
import { parseVerifierKey } from "@/lib/evidence/note";

/** Verifies the folder or zip file at `path`. */
export async function verifyPath(path: string, verifierKey: string, since: string | undefined): Promise<BundleReport> {
  let zip: FileHandle | undefined;
  try {
    const options = { key: parseVerifierKey(verifierKey), since };
    if ((await stat(path)).isDirectory()) return await verifyBundle(folderSource(path), options);
    const { zipSource } = await import("@/lib/evidence/bundle/zip");
    zip = await open(path);
    return await verifyBundle(zipSource(await archiveOfFile(zip)), options);
  } catch (error) {
    if (error instanceof EvidenceError) throw new Problem("invalid_request", `--key: ${error.message}`);
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new Problem("invalid_request", `Cannot read ${path}: ${error.message}`);
  } finally {
    await zip?.close();
  }
}

async function folderSource(root: string): Promise<BundleSource> {
  return { paths: await filesUnder(root, ""), read: (path) => createReadStream(join(root, path)) };
}

async function filesUnder(root: string, prefix: string): Promise<string[]> {
  const paths: string[][] = [];
  for (const item of await readdir(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + item.name;
    if (item.isDirectory()) paths.push(await filesUnder(root, `${path}/`));
    else if (item.isFile()) paths.push([path]);
    else
      throw new BundleFault("file_unlisted", "A bundle holds plain files only, and this is a link or a device.", path);
  }
  return paths.flat();
}

async function archiveOfFile(file: FileHandle): Promise<Archive> {
  const { size } = await file.stat();
  return {
    size,
    async read(offset, length) {
      const bytes = new Uint8Array(Math.max(0, Math.min(length, size - offset)));
      const { bytesRead } = await file.read(bytes, 0, bytes.length, offset);
      return bytes.subarray(0, bytesRead);
    },
  };
}
