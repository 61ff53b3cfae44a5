import { z } from "zod";
import { assertionSchema, ceremonySchema, publicKeySchema } from "@/lib/evidence/webauthn";

export const FRESH_SIGN_IN_SECONDS = 300;
export const MAX_PASSKEYS = 10;

export interface PasskeyStatus {
  /** The one address at which passkeys are accepted. */
  origin: string;
  /** The host name to which passkeys are bound. */
  rpId: string;
  /** Why passkeys cannot work at this installation's address. */
  obstacle: string | null;
  passkeys: { id: string; enrolledAt: string; rpId: string }[];
}

/** What the browser needs to make a passkey. Bytes are in unpadded base64url. */
export interface EnrolmentOffer extends PasskeyStatus {
  email: string;
  userHandle: string;
  challenge: string;
}

export const enrolmentSchema = z.object({
  ceremony: ceremonySchema,
  publicKey: publicKeySchema,
  endorsement: assertionSchema.optional(),
});
export type Enrolment = z.input<typeof enrolmentSchema>;

export interface PasskeyHolder {
  email: string;
  count: number;
}
