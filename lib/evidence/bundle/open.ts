import { concatBytes } from "@noble/hashes/utils.js";
import { digestOfBytes } from "@/lib/json/canonical";
import { type Checkpoint, openCheckpoint } from "../checkpoint";
import type { VerifierKey } from "../note";
import { currentKey, type KeyChain } from "../rotation";
import { BundleFault, located } from "./fault";
import { CHECKPOINT, type ListedFile, MANIFEST, type Manifest, openManifest } from "./manifest";
import { type BundleSource, fileChanged } from "./source";

const MAX_NOTE_MIB = 16;

/** A bundle whose manifest and checkpoint are signed, and which holds exactly the files listed. */
export interface OpenBundle {
  readonly source: BundleSource;
  readonly manifest: Manifest;
  readonly keys: KeyChain;
  readonly checkpoint: Checkpoint;
  readonly files: ReadonlyMap<string, ListedFile>;
}

// A byte-order mark is kept, so that adding one breaks the signature like any other change.
const exactUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export async function openBundle(source: BundleSource, trusted: VerifierKey): Promise<OpenBundle> {
  if (!source.paths.includes(MANIFEST)) throw noManifest(source.paths);
  const manifestNote = await readNote(source, MANIFEST);
  const { manifest, keys } = located("manifest_invalid", MANIFEST, null, () => openManifest(manifestNote, trusted));
  const files = new Map(manifest.files.map((file) => [file.path, file]));

  const present = new Set(source.paths);
  const missing = manifest.files.find(({ path }) => !present.has(path));
  if (missing)
    throw new BundleFault("file_missing", "The manifest lists this file, but it is not there.", missing.path);
  const added = source.paths.find((path) => path !== MANIFEST && !files.has(path));
  if (added !== undefined) {
    throw new BundleFault("file_unlisted", "This file was added after the bundle was signed. Remove it.", added);
  }

  const { digest } = requireListed(files, CHECKPOINT);
  const note = await readNote(source, CHECKPOINT);
  if (digestOfBytes(note) !== digest) throw fileChanged(CHECKPOINT);
  const checkpoint = located("checkpoint_invalid", CHECKPOINT, null, () => openCheckpoint(note, currentKey(keys)));
  return { source, manifest, keys, checkpoint, files };
}

export function requireListed(files: OpenBundle["files"], path: string): ListedFile {
  const file = files.get(path);
  if (!file) throw new BundleFault("file_missing", "The bundle needs this file, but its manifest lists none.", path);
  return file;
}

function noManifest(paths: readonly string[]): BundleFault {
  const nested = paths.find((path) => path.endsWith(`/${MANIFEST}`));
  const reason = nested
    ? `The manifest is at ${nested}, not at the top. Verify the folder that holds it.`
    : "There is no manifest, so this is not an evidence bundle.";
  return new BundleFault("file_missing", paths.length === 0 ? "The bundle is empty." : reason, MANIFEST);
}

async function readNote(source: BundleSource, path: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source.read(path)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_NOTE_MIB * 2 ** 20) throw new BundleFault("file_changed", `It is over ${MAX_NOTE_MIB} MiB.`, path);
  }
  try {
    return exactUtf8.decode(concatBytes(...chunks));
  } catch {
    throw new BundleFault("file_changed", "The file is not valid UTF-8.", path);
  }
}
