import { createHash, createPrivateKey, createPublicKey, sign } from "node:crypto";
import { type Signer, verifierKey } from "../note";

export const LOG_NAME = "log.example.com/test";

function signerOfSeed(seed: Uint8Array, name = LOG_NAME): Signer {
  const der = Buffer.concat([Buffer.from("302e020100300506032b657004220420", "hex"), seed]);
  const privateKey = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
  const publicKey = createPublicKey(privateKey).export({ format: "der", type: "spki" }).subarray(-32);
  return { key: verifierKey(name, new Uint8Array(publicKey)), sign: (message) => sign(null, message, privateKey) };
}

/** The same label always gives the same key. */
export function testSigner(label: string, name = LOG_NAME): Signer {
  return signerOfSeed(createHash("sha256").update(label).digest(), name);
}
