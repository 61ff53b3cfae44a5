// Browsers withhold crypto.subtle from plain-HTTP addresses, and it is asynchronous.
import { sha256 as sha256OfBytes } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

export function sha256(data: string | Uint8Array): Uint8Array {
  return sha256OfBytes(typeof data === "string" ? utf8ToBytes(data) : data);
}

export function sha256Hex(data: string | Uint8Array): string {
  return bytesToHex(sha256(data));
}

/** For input that arrives in pieces. */
export function startSha256(): { update(data: Uint8Array): unknown; digest(): Uint8Array } {
  return sha256OfBytes.create();
}
