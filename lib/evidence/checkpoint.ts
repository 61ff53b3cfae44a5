// C2SP checkpoints: https://c2sp.org/tlog-checkpoint
import { base64 } from "@scure/base";
import { EvidenceError } from "./error";
import { decodeBase64, openNote, type Signer, signNote, type VerifierKey } from "./note";
import type { TreeHead } from "./proof";
import { HASH_SIZE } from "./tree";

export interface Checkpoint extends TreeHead {
  readonly origin: string;
}

/** The log's origin is its key's name. */
export function signCheckpoint({ size, root }: TreeHead, signer: Signer): string {
  return signNote(`${signer.key.name}\n${size}\n${base64.encode(root)}\n`, [signer]);
}

/** Reads a checkpoint's text and checks no signature. */
export function parseCheckpoint(text: string): Checkpoint {
  const [origin, size = "", encodedRoot = ""] = text.split("\n");
  const root = decodeBase64(encodedRoot, "The checkpoint's root");
  if (!origin || !/^(0|[1-9]\d{0,14})$/.test(size) || root.length !== HASH_SIZE) {
    throw new EvidenceError("A checkpoint has three lines: the log's name, its size and its root.");
  }
  return { origin, size: Number(size), root };
}

export function openCheckpoint(note: string, key: VerifierKey): Checkpoint {
  const checkpoint = parseCheckpoint(openNote(note, key));
  if (checkpoint.origin !== key.name) throw new EvidenceError(`It belongs to another log, ${checkpoint.origin}.`);
  return checkpoint;
}

/** People keep checkpoints in mail and tickets, which change line endings. The signature still has to verify. */
export function checkpointAsKept(text: string): string {
  return text
    .trim()
    .split("\n")
    .map((line) => `${line.trimEnd()}\n`)
    .join("");
}
