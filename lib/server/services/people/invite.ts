import { z } from "zod";
import { email } from "@/lib/contracts/identifiers";
import { type Invitation, type IssuedLink, MAX_INVITATIONS } from "@/lib/contracts/people";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize } from "../actor";
import { type Account, byPassword } from "./account";
import { accessInput, submitAccount } from "./add-user";
import { needsConfirmation } from "./confirm-accounts";
import { newLink } from "./link";
import { NO_PASSWORD } from "./password";

const teamInput = accessInput.omit({ email: true }).extend({
  emails: z.string().max(MAX_INVITATIONS * 500),
  sso: z.boolean().default(false),
});

/** Reads a list as a spreadsheet or a mail client copies it. A display name before `<ADDRESS>` is dropped. */
function parseEmails(text: string): string[] {
  const items = text.split(/[,;\t\r\n]/).filter((item) => item.trim());
  const emails = new Set(
    items.map((item) => {
      const parsed = email.safeParse(/<([^<>]*)>\s*$/.exec(item)?.[1] ?? item);
      if (parsed.success) return parsed.data;
      throw new Problem("invalid_request", `“${item.trim().slice(0, 100)}” is not one email address.`);
    }),
  );
  if (emails.size > 0 && emails.size <= MAX_INVITATIONS) return [...emails];
  throw new Problem("invalid_request", `Give from 1 to ${MAX_INVITATIONS} email addresses; got ${emails.size}.`);
}

async function submitInvitation(
  transaction: LogTransaction,
  actor: Actor,
  account: Omit<Account, "disabled">,
): Promise<Pick<Invitation, "email" | "changeId">> {
  const { email } = account;
  const submitted = await submitAccount(transaction, actor, { ...account, disabled: false });
  return submitted.status === "waiting" ? { email, changeId: submitted.changeId } : { email };
}

async function inviteByLink(
  gate: Gate,
  transaction: LogTransaction,
  actor: Actor,
  access: z.output<typeof accessInput>,
): Promise<IssuedLink> {
  const { link, credentials } = newLink(gate, access.email, "invitation", transaction.now);
  return { ...link, ...(await submitInvitation(transaction, actor, { ...access, ...credentials })) };
}

/** Makes an account whose owner chooses its password. If that waits for a second admin, so does the link. */
export async function invite(gate: Gate, actor: Actor, input: z.input<typeof accessInput>): Promise<IssuedLink> {
  authorize(actor, "people.manage");
  const access = parseInput(accessInput, input);
  return gate.log.transact((transaction) => inviteByLink(gate, transaction, actor, access));
}

/** Invites all of `emails` with the same access, or none. With `sso`, each signs in through the provider instead. */
export async function inviteTeam(gate: Gate, actor: Actor, input: z.input<typeof teamInput>): Promise<Invitation[]> {
  authorize(actor, "people.manage");
  const { emails: text, sso, ...access } = parseInput(teamInput, input);
  const emails = parseEmails(text);
  return gate.log.transact(async (transaction) => {
    if (!sso) return Array.fromAsync(emails, (email) => inviteByLink(gate, transaction, actor, { ...access, email }));
    const unconfirmed = await needsConfirmation(transaction, actorName(actor), access);
    if (unconfirmed) transaction.announce({ topic: "change" });
    const credentials = { ...byPassword(NO_PASSWORD), assignedAccess: true, unconfirmed };
    return Array.fromAsync(emails, (email) =>
      submitInvitation(transaction, actor, { ...access, ...credentials, email }),
    );
  });
}
