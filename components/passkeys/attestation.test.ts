import { generateKeyPairSync } from "node:crypto";
import { encode } from "cborg";
import { expect, it } from "vitest";
import { parseAttestation } from "./attestation";

const generateJwk = (type, options = {}) => generateKeyPairSync(type, options).publicKey.export({ format: "jwk" });
const [ec, okp] = [generateJwk("ec", { namedCurve: "P-256" }), generateJwk("ed25519")];
const rsa = generateJwk("rsa", { modulusLength: 2048 });
const decodeBytes = (text) => Buffer.from(text, "base64url");
const COSE_KEYS = {
  ES256: { 1: 2, 3: -7, "-1": 1, "-2": decodeBytes(ec.x), "-3": decodeBytes(ec.y) },
  EdDSA: { 1: 1, 3: -8, "-1": 6, "-2": decodeBytes(okp.x) },
  RS256: { 1: 3, 3: -257, "-1": decodeBytes(rsa.n), "-2": decodeBytes(rsa.e) },
};

/** With a credential id of 300 bytes, and an extension after the key. */
function createAuthenticatorData(coseKey, flags = 0xc5) {
  const key = new Map(Object.entries(coseKey).map(([label, value]) => [Number(label), value]));
  const header = [Buffer.alloc(32), Buffer.of(flags), Buffer.alloc(20), Buffer.of(1, 44), Buffer.alloc(300, 7)];
  return Uint8Array.from(Buffer.concat([...header, encode(key), encode({ credProtect: 2 })]));
}
const parseData = (authData) => parseAttestation(encode({ fmt: "none", attStmt: {}, authData }));

it.each([
  ["ES256", COSE_KEYS.ES256, ec],
  ["EdDSA", COSE_KEYS.EdDSA, okp],
  ["RS256", COSE_KEYS.RS256, rsa],
  ["RS256 with a sign byte", { ...COSE_KEYS.RS256, "-1": Buffer.concat([Buffer.of(0), decodeBytes(rsa.n)]) }, rsa],
])("reads a key for %s as OpenSSL exports it", (_, coseKey, publicKey) => {
  const authenticatorData = createAuthenticatorData(coseKey);
  expect(parseData(authenticatorData)).toEqual({ authenticatorData, publicKey });
});

it("names the cause when it cannot read a key", () => {
  expect(() => parseData(createAuthenticatorData({ ...COSE_KEYS.ES256, 3: -35 }))).toThrow("COSE algorithm -35");
  expect(() => parseData(createAuthenticatorData({ ...COSE_KEYS.EdDSA, "-1": 7 }))).toThrow("EdDSA on Ed25519");
  expect(() => parseData(createAuthenticatorData(COSE_KEYS.ES256, 0x05))).toThrow("no credential data");
});
