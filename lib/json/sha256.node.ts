import { createHash, hash } from "node:crypto";

export function sha256(data: string | Uint8Array): Uint8Array {
  // A digest as a Buffer lives outside the heap, and costs three times as much to make and collect.
  const text = hash("sha256", data, "binary");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function sha256Hex(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}

/** For input that arrives in pieces. */
export function startSha256(): { update(data: Uint8Array): unknown; digest(): Uint8Array } {
  return createHash("sha256");
}
