// A change of signing key is a statement signed by both keys, so trust in either one carries over to the other.
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { base64 } from "@scure/base";
import { z } from "zod";
import { type Checkpoint, openCheckpoint } from "./checkpoint";
import { verifyEd25519 } from "./ed25519";
import { EvidenceError } from "./error";
import { decodeBase64, formatVerifierKey, isNamedIn, parseVerifierKey, type Signer, type VerifierKey } from "./note";
import { sameHash } from "./tree";

const signature = z.string().regex(/^[A-Za-z0-9+/]{86}==$/, "must be an Ed25519 signature in base64");

export const rotationSchema = z.strictObject({
  previous_key: z.string(),
  new_key: z.string(),
  previous_signature: signature,
  new_signature: signature,
});
export type Rotation = z.infer<typeof rotationSchema>;

/** A log's keys, oldest first. Never empty. */
export type KeyChain = readonly VerifierKey[];

/** Its second line is no number, so it cannot pass for a checkpoint. */
function statement(previous: VerifierKey, next: VerifierKey): Uint8Array {
  return utf8ToBytes(`countersign key rotation v1\n${formatVerifierKey(previous)}\n${formatVerifierKey(next)}\n`);
}

/** The fields of a `signing_key_rotated` entry. Checkpoints that cover the entry are signed by `next`. */
export function signRotation(previous: Signer, next: Signer): Rotation {
  const message = statement(previous.key, next.key);
  const rotation = {
    previous_key: formatVerifierKey(previous.key),
    new_key: formatVerifierKey(next.key),
    previous_signature: base64.encode(previous.sign(message)),
    new_signature: base64.encode(next.sign(message)),
  };
  extendKeyChain([previous.key], rotation);
  return rotation;
}

/** Drops an entry's other fields. */
export function rotationIn({ previous_key, new_key, previous_signature, new_signature }: Rotation): Rotation {
  return { previous_key, new_key, previous_signature, new_signature };
}

export function sameKey(left: VerifierKey, right: VerifierKey): boolean {
  return left.name === right.name && sameHash(left.publicKey, right.publicKey);
}

export function currentKey(chain: KeyChain): VerifierKey {
  return chain.at(-1)!;
}

export function extendKeyChain(chain: KeyChain, rotation: Rotation): KeyChain {
  const previous = parseVerifierKey(rotation.previous_key);
  const next = parseVerifierKey(rotation.new_key);
  if (!sameKey(previous, currentKey(chain)))
    throw new EvidenceError("A key rotation retires a key that was not in use.");
  if (next.name !== previous.name) throw new EvidenceError("A key rotation may not change the log's name.");
  if (chain.some((key) => sameKey(key, next))) throw new EvidenceError("A key rotation may not reuse a key.");
  const isSigned = (encoded: string, { publicKey }: VerifierKey): boolean =>
    verifyEd25519(decodeBase64(encoded, "A key rotation's signature"), statement(previous, next), publicKey);
  if (!isSigned(rotation.previous_signature, previous) || !isSigned(rotation.new_signature, next)) {
    throw new EvidenceError("A key rotation is not signed by both of its keys.");
  }
  return [...chain, next];
}

/** Every key that `trusted` vouches for, earlier and later. `rotations` are in the log's order and may be hostile. */
export function followRotations(trusted: VerifierKey, rotations: readonly Rotation[]): KeyChain {
  const first = rotations[0] ? parseVerifierKey(rotations[0].previous_key) : trusted;
  const chain = rotations.reduce<KeyChain>(extendKeyChain, [first]);
  if (!chain.some((key) => sameKey(key, trusted))) {
    throw new EvidenceError(`The key ${formatVerifierKey(trusted)} is none of this log's keys.`);
  }
  return chain;
}

/** Opens a checkpoint kept from any time in the log's life. A log's present head must be signed by `currentKey`. */
export function openEarlierCheckpoint(note: string, chain: KeyChain): Checkpoint {
  return openCheckpoint(note, chain.findLast((key) => isNamedIn(note, key)) ?? currentKey(chain));
}
