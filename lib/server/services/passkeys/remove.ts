// Whoever has no passkey can enrol one with a password alone. So nobody can remove their own last passkey.
import { z } from "zod";
import { email as emailAddress } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, actorName, authorize, type UserActor } from "../actor";
import { closeSessions } from "../sessions/end-sessions";
import { readPasskeys } from "./register";

const ASK_ANOTHER = "Ask another admin, or run `countersign user reset-passkeys` on the server.";

export async function removeOwnPasskey({ log }: Gate, actor: UserActor, { id }: { id: string }): Promise<void> {
  authorize(actor, "account.manage");
  const { email } = actor;
  await log.transact(async (transaction) => {
    const held = (await readPasskeys(transaction, email)).of(email);
    if (!held.some(({ credential_id }) => credential_id === id))
      throw new Problem("not_found", "You have no such passkey.");
    if (held.length === 1) throw new Problem("forbidden", "Your last passkey can only be reset by an admin.");
    transaction.append({ type: "passkey_removed", actor: actorName(actor), email, credential_id: id });
  });
}

const resetInput = z.object({ email: emailAddress });

/** For a lost passkey: removes all of a person's, and ends their sessions, as one may be on the lost device. */
export async function resetPasskeys(
  { log }: Gate,
  actor: Actor,
  input: z.input<typeof resetInput>,
): Promise<{ removed: number }> {
  authorize(actor, "people.manage");
  const { email } = parseInput(resetInput, input);
  if (actor.kind === "user" && actor.email === email) {
    throw new Problem("forbidden", `You cannot reset your own passkeys. ${ASK_ANOTHER}`);
  }
  return log.transact(async (transaction) => {
    const held = (await readPasskeys(transaction, email)).of(email);
    if (held.length === 0) throw new Problem("not_found", `${email} has no passkey.`);
    for (const { credential_id } of held) {
      transaction.append({ type: "passkey_removed", actor: actorName(actor), email, credential_id });
    }
    await closeSessions(transaction, actorName(actor), { email });
    return { removed: held.length };
  });
}
