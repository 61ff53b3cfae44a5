// Stored form: format (1 byte), key id (4), salt (16), AES-256-GCM ciphertext, tag (16).
import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import type { Keys } from "../keys";

const FORMAT = 1;
const SALT_START = 5;
const HEADER_SIZE = 21;
const TAG_SIZE = 16;
// Each message has a key of its own, so a fixed nonce is safe and no key meets GCM's limit of 2^32 messages.
const NONCE = Buffer.alloc(12);

function messageKey(key: Buffer, header: Uint8Array, place: string): Buffer {
  return createHmac("sha256", key).update(header).update(place).digest();
}

/** `place` says where the result will be stored; moved elsewhere, it does not open. */
export function encrypt(keys: Keys, place: string, text: string): Buffer<ArrayBuffer> {
  const { id, key } = keys.encryption;
  const header = Buffer.concat([Buffer.of(FORMAT), id, randomBytes(HEADER_SIZE - SALT_START)]);
  const cipher = createCipheriv("aes-256-gcm", messageKey(key, header, place), NONCE);
  return Buffer.concat([header, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]);
}

/** Undefined if the bytes were altered or moved, or no key in the key file opens them. */
export function decrypt(keys: Keys, place: string, stored: Uint8Array): string | undefined {
  const header = stored.subarray(0, HEADER_SIZE);
  const key = keys.ring.encryptionKey(header.subarray(1, SALT_START))?.key;
  if (!key || stored.length < HEADER_SIZE + TAG_SIZE) return undefined;
  const decipher = createDecipheriv("aes-256-gcm", messageKey(key, header, place), NONCE, { authTagLength: TAG_SIZE });
  const text = decipher.setAuthTag(stored.subarray(-TAG_SIZE)).update(stored.subarray(HEADER_SIZE, -TAG_SIZE));
  try {
    decipher.final();
  } catch {
    return undefined;
  }
  return text.toString("utf8");
}
