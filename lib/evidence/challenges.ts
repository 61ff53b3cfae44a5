// What a passkey signs. Each challenge is derived from public facts, so that anyone can derive it again.
import { sha256 } from "#sha256";
import { canonicalJson } from "@/lib/json/canonical";
import type { EntryOf } from "./entries";

export function voteChallenge(vote: Pick<EntryOf<"vote">, "approval_id" | "intention_hash" | "verdict">): Uint8Array {
  const { approval_id, intention_hash, verdict } = vote;
  return sha256(canonicalJson({ purpose: "countersign/vote/v1", approval_id, intention_hash, verdict }));
}

/** Signed by a passkey that a person already has, to vouch for another. */
export function endorsementChallenge(
  passkey: Pick<EntryOf<"passkey_enrolled">, "email" | "credential_id" | "public_key">,
): Uint8Array {
  const { email, credential_id, public_key } = passkey;
  return sha256(canonicalJson({ purpose: "countersign/passkey/v1", email, credential_id, public_key }));
}
