import { bareName } from "./actor";
import { endorsementChallenge, voteChallenge } from "./challenges";
import type { Entry, EntryOf } from "./entries";
import { type Assertion, faultInAssertion } from "./webauthn";

type Passkey = EntryOf<"passkey_enrolled">;

export const PASSKEY_ENTRY_TYPES = ["passkey_enrolled", "passkey_removed"] as const;

/** The passkeys in force, as entries read in order tell them. The server and the offline checker both ask it. */
export class PasskeyRegister {
  private readonly byEmail = new Map<string, readonly Passkey[]>();

  get holders(): string[] {
    return [...this.byEmail.keys()].filter((email) => this.of(email).length > 0);
  }

  of(email: string): readonly Passkey[] {
    return this.byEmail.get(email) ?? [];
  }

  follow(entry: Entry): void {
    if (entry.type !== "passkey_enrolled" && entry.type !== "passkey_removed") return;
    const others = this.of(entry.email).filter(({ credential_id }) => credential_id !== entry.credential_id);
    this.byEmail.set(entry.email, entry.type === "passkey_enrolled" ? [...others, entry] : others);
  }

  /** A person's first passkey rests on their sign-in. Each further one must be vouched for by one that they have. */
  faultInEnrolment(passkey: Omit<Passkey, "v" | "at">): string | undefined {
    const { email, actor, credential_id, endorsement } = passkey;
    const held = this.of(email);
    if (actor !== `user:${email}`) return "People enrol their own passkeys only.";
    if (held.some((other) => other.credential_id === credential_id)) return "That passkey is already enrolled.";
    if (endorsement) return this.faultIn(email, endorsement, endorsementChallenge(passkey));
    return held.length > 0 ? "A further passkey must be confirmed with one that is already enrolled." : undefined;
  }

  /** Undefined if the vote is unsigned, or signed for exactly this request and verdict by a passkey of its voter. */
  faultInVote(vote: EntryOf<"vote">): string | undefined {
    return vote.passkey && this.faultIn(bareName(vote.actor), vote.passkey, voteChallenge(vote));
  }

  private faultIn(email: string, assertion: Assertion, challenge: Uint8Array): string | undefined {
    const passkey = this.of(email).find(({ credential_id }) => credential_id === assertion.credential_id);
    return passkey ? faultInAssertion(assertion, passkey, challenge) : `That passkey is not enrolled for ${email}.`;
  }
}
