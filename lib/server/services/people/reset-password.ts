import { z } from "zod";
import { email } from "@/lib/contracts/identifiers";
import type { IssuedLink } from "@/lib/contracts/people";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize, type UserActor } from "../actor";
import { refuseUnlessAdmin } from "../changes/participant";
import { readRule } from "../changes/rule";
import { readLoggedAccounts } from "../changes/standing";
import { closeSessions } from "../sessions/end-sessions";
import { type Account, requireAccount, updateAccount, usesSso } from "./account";
import { newLink } from "./link";

const resetInput = z.object({ email });

/** Whoever holds a link can use it, so an admin who got one for another admin would have both their votes. */
async function refusal(transaction: LogTransaction, actor: UserActor, account: Account): Promise<Problem | undefined> {
  const { email } = account;
  if (email === actor.email) return new Problem("conflict", "Change your own password under Account.");
  if (usesSso(account)) return new Problem("conflict", `${email} uses single sign-on and has no password here.`);
  if (!account.roles.includes("admin") || !(await readRule(transaction)).isInForce) return undefined;
  const { sponsor } = (await readLoggedAccounts(transaction)).get(email) ?? {};
  if (account.linkHash && sponsor === actorName(actor)) return undefined;
  return new Problem(
    "forbidden",
    `While changes need a second admin, no admin may reset another. The operator can: countersign user reset ${email}`,
  );
}

/**
 * Voids the password, any earlier link and every session at once, so that the account cannot be borrowed and handed
 * back unnoticed. The operator may reset anyone, which also detaches the account from single sign-on.
 */
export async function resetPassword(gate: Gate, actor: Actor, input: z.input<typeof resetInput>): Promise<IssuedLink> {
  authorize(actor, "people.manage");
  const { email } = parseInput(resetInput, input);
  return gate.log.transact(async (transaction) => {
    const account = await requireAccount(transaction, email);
    const refused =
      actor.kind === "user" &&
      ((await refuseUnlessAdmin(transaction, actor)) ?? (await refusal(transaction, actor, account)));
    if (refused) throw refused;
    if (account.disabled) throw new Problem("conflict", `${email} is disabled. Enable the account first.`);

    const { link, credentials } = newLink(gate, email, "reset", transaction.now);
    // A new admin's second link needs the other admin's code as their first did.
    if (actor.kind === "user" && account.linkHash) credentials.passwordHash = account.passwordHash;
    await updateAccount(transaction, { ...account, ...credentials });
    transaction.append({ type: "password_reset", actor: actorName(actor), email, expires_at: link.expiresAt });
    await closeSessions(transaction, actorName(actor), { email });
    return link;
  });
}
