// C2SP signed notes with Ed25519 keys: https://c2sp.org/signed-note
import { sha256 } from "#sha256";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { base64, hex } from "@scure/base";
import { verifyEd25519 } from "./ed25519";
import { EvidenceError } from "./error";
import { sameHash } from "./tree";

const ED25519_TYPE = Uint8Array.of(1);
const KEY_ID_SIZE = 4;
const MAX_SIGNATURES = 100;

export interface VerifierKey {
  readonly name: string;
  /** A lookup hint, not a security check. */
  readonly id: Uint8Array;
  readonly publicKey: Uint8Array;
}

export interface Signer {
  readonly key: VerifierKey;
  sign(message: Uint8Array): Uint8Array;
}

interface NoteSignature {
  readonly name: string;
  /** The key's id, then the signature. */
  readonly bytes: Uint8Array;
}

export function verifierKey(name: string, publicKey: Uint8Array): VerifierKey {
  const id = sha256(concatBytes(utf8ToBytes(`${name}\n`), ED25519_TYPE, publicKey)).slice(0, KEY_ID_SIZE);
  return { name, id, publicKey };
}

export function formatVerifierKey({ name, id, publicKey }: VerifierKey): string {
  return `${name}+${hex.encode(id)}+${base64.encode(concatBytes(ED25519_TYPE, publicKey))}`;
}

export function parseVerifierKey(text: string): VerifierKey {
  const [, name, encoded] = /^([^\s+]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})$/.exec(text.trim()) ?? [];
  if (!name || !encoded) throw new EvidenceError("A verifier key has the form NAME+KEYID+BASE64.");
  const key = verifierKey(name, base64.decode(encoded).slice(1));
  if (formatVerifierKey(key) !== text.trim()) {
    throw new EvidenceError("The verifier key is damaged or not an Ed25519 key: its id does not match its contents.");
  }
  return key;
}

/** The key that checks a single record: 64 hex digits, or a whole verifier key. */
export function parsePublicKey(text: string): Uint8Array {
  return /^[0-9a-f]{64}$/i.test(text) ? hex.decode(text.toLowerCase()) : parseVerifierKey(text).publicKey;
}

/** `text` must end with a line feed. */
export function signNote(text: string, signers: readonly Signer[]): string {
  const message = utf8ToBytes(text);
  const lines = signers.map(
    (signer) => `— ${signer.key.name} ${base64.encode(concatBytes(signer.key.id, signer.sign(message)))}\n`,
  );
  return `${text}\n${lines.join("")}`;
}

/** Splits a note without checking any signature. */
export function splitNote(note: string): { text: string; signatures: NoteSignature[] } {
  const split = note.lastIndexOf("\n\n");
  if (/[\0-\t\v-\x1f]/.test(note)) {
    throw new EvidenceError("The signed note holds a control character, such as a carriage return added in transit.");
  }
  if (split === -1 || !note.endsWith("\n")) throw new EvidenceError("This is not a complete signed note.");
  const lines = note.slice(split + 2, -1).split("\n");
  if (lines.length > MAX_SIGNATURES) throw new EvidenceError(`The note has more than ${MAX_SIGNATURES} signatures.`);
  const signatures = lines.map((line) => {
    const [, name, encoded] = /^— ([^\s+]+) (\S+)$/.exec(line) ?? [];
    if (!name || !encoded) throw new EvidenceError("A signature line of the note is malformed.");
    return { name, bytes: decodeBase64(encoded, "A signature of the note") };
  });
  return { text: note.slice(0, split + 1), signatures };
}

function isBy({ name, bytes }: NoteSignature, key: VerifierKey): boolean {
  return name === key.name && sameHash(bytes.slice(0, KEY_ID_SIZE), key.id);
}

/** Whether the note claims a signature by `key`. Only `openNote` checks the claim. */
export function isNamedIn(note: string, key: VerifierKey): boolean {
  return splitNote(note).signatures.some((signature) => isBy(signature, key));
}

/** Returns the note's text if `key` signed it. Other keys' signatures are skipped, as the format asks. */
export function openNote(note: string, key: VerifierKey): string {
  const { text, signatures } = splitNote(note);
  const own = signatures.filter((signature) => isBy(signature, key));
  if (own.length === 0) throw new EvidenceError(`It is not signed by the key ${formatVerifierKey(key)}.`);
  if (!own.every(({ bytes }) => verifyEd25519(bytes.slice(KEY_ID_SIZE), utf8ToBytes(text), key.publicKey))) {
    throw new EvidenceError("Its signature does not verify.");
  }
  return text;
}

export function decodeBase64(encoded: string, what: string): Uint8Array {
  try {
    return base64.decode(encoded);
  } catch {
    throw new EvidenceError(`${what} is not valid base64.`);
  }
}
