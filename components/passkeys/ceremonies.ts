// The browser's side of WebAuthn. It derives what is signed itself, from what the page shows.
import { base64urlnopad } from "@scure/base";
import type { Enrolment, EnrolmentOffer, PasskeyStatus } from "@/lib/contracts/passkeys";
import { endorsementChallenge } from "@/lib/evidence/challenges";
import type { Assertion, Ceremony } from "@/lib/evidence/webauthn";
import { ALGORITHMS, parseAttestation } from "./attestation";

const encode = (bytes: ArrayBuffer | Uint8Array): string => base64urlnopad.encode(new Uint8Array(bytes));
const decode = (text: string): Uint8Array<ArrayBuffer> => Uint8Array.from(base64urlnopad.decode(text));

function descriptorsOf({ passkeys, rpId }: PasskeyStatus): PublicKeyCredentialDescriptor[] {
  return passkeys.filter((passkey) => passkey.rpId === rpId).map(({ id }) => ({ type: "public-key", id: decode(id) }));
}

/** Why no passkey can be made or used in this browser at this address, if none can. */
export function obstacleHere({ obstacle, origin }: PasskeyStatus): string | undefined {
  if (obstacle) return obstacle;
  if (location.origin !== origin) return `Passkeys only work at ${origin}. Open the console there.`;
  return "PublicKeyCredential" in window ? undefined : "This browser does not support passkeys.";
}

/** Why this person cannot sign here, if they cannot. */
export function obstacleToSigning(status: PasskeyStatus): string | undefined {
  const obstacle = obstacleHere(status);
  if (obstacle || descriptorsOf(status).length > 0) return obstacle;
  return status.passkeys.length > 0
    ? "Your passkeys were made for another address. Ask an admin to reset them."
    : "You have no passkey yet. Add one under Account.";
}

export function explainCeremonyError(error: unknown): string {
  const { name, message } = error as Error;
  if (name === "InvalidStateError") return "This device already holds one of your passkeys.";
  return name === "NotAllowedError"
    ? "The passkey prompt was closed or timed out, or the device could not verify you."
    : `The passkey could not be used: ${message}`;
}

function ceremonyOf({ rawId, response }: PublicKeyCredential, authenticatorData: ArrayBuffer | Uint8Array): Ceremony {
  return {
    credential_id: encode(rawId),
    authenticator_data: encode(authenticatorData),
    client_data: encode(response.clientDataJSON),
  };
}

export async function sign(status: PasskeyStatus, challenge: Uint8Array): Promise<Assertion> {
  const credential = (await navigator.credentials.get({
    publicKey: {
      challenge: Uint8Array.from(challenge),
      rpId: status.rpId,
      allowCredentials: descriptorsOf(status),
      userVerification: "required",
    },
  })) as PublicKeyCredential;
  const { authenticatorData, signature } = credential.response as AuthenticatorAssertionResponse;
  return { ...ceremonyOf(credential, authenticatorData), signature: encode(signature) };
}

export async function makePasskey(offer: EnrolmentOffer): Promise<Enrolment> {
  const credential = (await navigator.credentials.create({
    publicKey: {
      challenge: decode(offer.challenge),
      rp: { id: offer.rpId, name: "Countersign" },
      user: { id: decode(offer.userHandle), name: offer.email, displayName: offer.email },
      pubKeyCredParams: Object.values(ALGORITHMS).map((alg) => ({ type: "public-key", alg })),
      authenticatorSelection: { userVerification: "required", residentKey: "preferred" },
      excludeCredentials: descriptorsOf(offer),
    },
  })) as PublicKeyCredential;
  const { attestationObject } = credential.response as AuthenticatorAttestationResponse;
  const { authenticatorData, publicKey } = parseAttestation(new Uint8Array(attestationObject));
  return { ceremony: ceremonyOf(credential, authenticatorData), publicKey };
}

/** Has a passkey that is already enrolled vouch for a new one. */
export async function endorse(offer: EnrolmentOffer, enrolment: Enrolment): Promise<Enrolment> {
  const facts = {
    email: offer.email,
    credential_id: enrolment.ceremony.credential_id,
    public_key: enrolment.publicKey,
  };
  return { ...enrolment, endorsement: await sign(offer, endorsementChallenge(facts)) };
}
