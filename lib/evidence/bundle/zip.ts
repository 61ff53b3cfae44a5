import { type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core.js";
import { BundleFault } from "./fault";
import { type BundleSource, FileMeter, ZIP_DIGEST_LENGTH } from "./source";

const CHUNK_BYTES = 256 * 1024;

/** Bytes that can be read at any offset. */
export interface Archive {
  readonly size: number;
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** For a file chosen or dropped in a browser. */
export function archiveOfBlob(blob: Blob): Archive {
  return {
    size: blob.size,
    read: async (offset, length) => new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
  };
}

/** Unpacks as it is read. Refuses an archive in which another tool could see different files. */
export async function zipSource(archive: Archive): Promise<BundleSource> {
  const reader = Object.assign(new Reader(undefined), { size: archive.size, readUint8Array: archive.read });
  const zip = new ZipReader(reader, { strictness: "strict", checkSignature: true, useWebWorkers: false });
  const entries = await zip.getEntries().catch((error: unknown) => {
    throw broken(error, null);
  });
  const files = new Map(entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename, entry] as const])));
  return {
    paths: [...files.keys()],
    read: (path) => unpack(files.get(path)!),
    finish: () => checkWrapping(archive, zip.comment),
  };
}

/** Covers the bytes that unpacking ignores, such as dates. A bundle that someone has zipped again has no such digest. */
async function checkWrapping(archive: Archive, comment: Uint8Array): Promise<void> {
  // The reader lets a comment pass that is shorter than the two bytes before it declare.
  const [low, high] = await archive.read(archive.size - comment.length - 2, 2);
  if (low! + 256 * high! !== comment.length) throw broken(new Error("its end is cut off"), null);
  if (comment.length !== ZIP_DIGEST_LENGTH) return;
  const meter = new FileMeter();
  const end = archive.size - ZIP_DIGEST_LENGTH;
  for (let at = 0; at < end; at += CHUNK_BYTES) meter.add(await archive.read(at, Math.min(CHUNK_BYTES, end - at)));
  if (meter.digest() === String.fromCharCode(...comment)) return;
  throw new BundleFault(
    "archive_unreadable",
    "The zip file was changed after the export, outside the files that it holds: it does not match the digest in its comment.",
  );
}

async function* unpack(entry: FileEntry): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const reader = readable.getReader();
  let failure: BundleFault | undefined;
  const unpacked = entry.getData(writable).catch(async (error: unknown) => {
    failure = broken(error, entry.filename);
    // A fault in the header leaves the stream open, with nobody to end it.
    await reader.cancel().catch(() => undefined);
  });
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    await unpacked;
  } catch (error) {
    failure ??= broken(error, entry.filename);
  } finally {
    await reader.cancel().catch(() => undefined);
  }
  if (failure) throw failure;
}

function broken(error: unknown, file: string | null): BundleFault {
  const cause = error instanceof Error && error.message ? `: ${error.message}` : "";
  return new BundleFault("archive_unreadable", `The zip file is broken or is no zip file${cause}.`, file);
}
