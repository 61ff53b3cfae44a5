import { expect, test } from "vitest";
import { verifyEd25519 } from "@/lib/evidence/ed25519";
import { readJsonVector } from "./files";

test.each(readJsonVector("ed25519/rfc8032.json"))("$name verifies, and not after any part changes", (vector) => {
  const [signature, message, key] = ["signature", "message", "publicKey"].map((part) =>
    Buffer.from(vector[part], "hex"),
  );
  expect(verifyEd25519(signature, message, key)).toBe(true);
  expect(verifyEd25519(signature.with(0, signature[0] ^ 1), message, key)).toBe(false);
  expect(verifyEd25519(signature, Buffer.concat([message, Buffer.of(0)]), key)).toBe(false);
  expect(verifyEd25519(signature, message, key.with(0, key[0] ^ 1))).toBe(false);
});
