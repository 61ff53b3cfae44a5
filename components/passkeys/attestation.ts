// Reads a new passkey from its attestation object (W3C Web Authentication, section 6.5). The response's getters for
// the same values are no alternative: some password managers replace the response with an object that lacks them.
import { base64urlnopad } from "@scure/base";
import { decodeFirst } from "cborg";
import { publicKeySchema, type PublicKey } from "@/lib/evidence/webauthn";

/** COSE algorithm numbers, in order of preference. */
export const ALGORITHMS = { ES256: -7, EdDSA: -8, RS256: -257 };

const FLAGS_OFFSET = 32;
const HAS_CREDENTIAL_DATA = 0x40;
/** After the host name's hash, the flags, the counter and the AAGUID. */
const ID_LENGTH_OFFSET = 53;
const CURVES = new Map<unknown, string>([
  [1, "P-256"],
  [6, "Ed25519"],
]);

/** Bytes may follow the map: in authenticator data, extensions follow the key. */
function decodeMap(bytes: Uint8Array): Map<unknown, unknown> {
  return decodeFirst(bytes, { useMaps: true })[0] as Map<unknown, unknown>;
}

/** The labels are those of RFC 9053 and RFC 8230. */
function convertCoseKey(key: Map<unknown, unknown>): PublicKey {
  const encodeParameter = (label: number): string => base64urlnopad.encode(key.get(label) as Uint8Array);
  function encodeInteger(label: number): string {
    // A JSON Web Key has no leading zero byte, which some authenticators write as a sign.
    const bytes = key.get(label) as Uint8Array;
    return base64urlnopad.encode(bytes.subarray(bytes.findIndex((byte) => byte !== 0)));
  }
  const [algorithm, crv] = [key.get(3), CURVES.get(key.get(-1))];
  let jwk: object | undefined;
  if (algorithm === ALGORITHMS.ES256) jwk = { kty: "EC", crv, x: encodeParameter(-2), y: encodeParameter(-3) };
  if (algorithm === ALGORITHMS.EdDSA) jwk = { kty: "OKP", crv, x: encodeParameter(-2) };
  if (algorithm === ALGORITHMS.RS256) jwk = { kty: "RSA", n: encodeInteger(-1), e: encodeInteger(-2) };
  const parsed = publicKeySchema.safeParse(jwk);
  if (parsed.success) return parsed.data;
  throw new Error(
    `its key (COSE algorithm ${String(algorithm)}) is not supported; expected ES256 on P-256, EdDSA on Ed25519, or RS256 with 2048 to 4096 bits and the exponent 65537.`,
  );
}

export function parseAttestation(attestationObject: Uint8Array): {
  authenticatorData: Uint8Array;
  publicKey: PublicKey;
} {
  const authenticatorData = decodeMap(attestationObject).get("authData");
  if (!(authenticatorData instanceof Uint8Array) || !(authenticatorData[FLAGS_OFFSET]! & HAS_CREDENTIAL_DATA))
    throw new Error("its attestation object has no credential data in authData.");
  const idLength = (authenticatorData[ID_LENGTH_OFFSET]! << 8) | authenticatorData[ID_LENGTH_OFFSET + 1]!;
  const publicKey = convertCoseKey(decodeMap(authenticatorData.subarray(ID_LENGTH_OFFSET + 2 + idLength)));
  return { authenticatorData, publicKey };
}
