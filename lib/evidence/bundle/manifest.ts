import { hex } from "@scure/base";
import { z } from "zod";
import { digest } from "@/lib/contracts/identifiers";
import { canonicalJson } from "@/lib/json/canonical";
import { JsonError, parseStrictJson } from "@/lib/json/strict";
import { describeIssues, EvidenceError } from "../error";
import { formatVerifierKey, isNamedIn, openNote, type Signer, signNote, splitNote, type VerifierKey } from "../note";
import { currentKey, followRotations, type KeyChain, rotationSchema } from "../rotation";
import type { Hash } from "../tree";

export const MANIFEST = "manifest";
export const CHECKPOINT = "checkpoint";
export const ENTRIES = "entries.jsonl";
export const FINGERPRINTS = "fingerprints.txt";
export const PROOFS = "proofs.jsonl";
export const INSTRUCTIONS = "README.txt";
export const INTENTIONS = "intentions.jsonl";

export function policyPath(version: string): string {
  return `policies/${version}.json`;
}

/** The start of a leaf's hash. It proves nothing: it lets a verifier say which line broke the root. */
export function fingerprintOf(leaf: Hash): string {
  return hex.encode(leaf.subarray(0, 8));
}

/** A log's name holds no space and a checkpoint's second line is a number, so neither note can pass for the other. */
const HEADING = "countersign evidence manifest v1";

const manifestSchema = z.strictObject({
  exported_at: z.iso.datetime(),
  exported_by: z.string(),
  /** Null for the whole log. */
  filter: z.record(z.string(), z.string()).nullable(),
  entry_count: z.int().positive(),
  key_rotations: z.array(rotationSchema).max(1000),
  files: z.array(z.strictObject({ path: z.string(), size: z.int().nonnegative(), digest })),
});
export type Manifest = z.infer<typeof manifestSchema>;
export type ListedFile = Manifest["files"][number];

export function signManifest(manifest: Manifest, signer: Signer): string {
  return signNote(`${HEADING}\n${canonicalJson(manifestSchema.parse(manifest))}\n`, [signer]);
}

/** The manifest must be signed by the last key of a chain of rotations that holds the trusted key. */
export function openManifest(note: string, trusted: VerifierKey): { manifest: Manifest; keys: KeyChain } {
  const { text, signatures } = splitNote(note);
  if (!text.startsWith(`${HEADING}\n`)) throw new EvidenceError(`It does not start with "${HEADING}".`);
  // Nothing else covers this file's bytes, so a signature that would be skipped is not let in.
  if (signatures.length !== 1) throw new EvidenceError("A manifest has exactly one signature.");
  const manifest = parseManifest(text.slice(HEADING.length));
  const named = formatVerifierKey(trusted);
  const isKnown =
    isNamedIn(note, trusted) ||
    manifest.key_rotations.some((each) => [each.previous_key, each.new_key].includes(named));
  if (!isKnown && signatures[0]!.name === trusted.name) {
    throw new EvidenceError(
      `It is not signed by the key ${named}. Either it is forged, or that key is newer than the bundle: ` +
        'ask the log\'s owner for the key of that time, from "countersign key show --all".',
    );
  }
  const keys = followRotations(trusted, manifest.key_rotations);
  openNote(note, currentKey(keys));
  return { manifest, keys };
}

function parseManifest(json: string): Manifest {
  try {
    const { data, error } = manifestSchema.safeParse(parseStrictJson(json, { maxValues: Infinity }));
    if (error) throw new EvidenceError(`It is malformed: ${describeIssues(error)}`);
    return data;
  } catch (error) {
    throw error instanceof JsonError ? new EvidenceError(error.message) : error;
  }
}
