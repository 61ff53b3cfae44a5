import { z } from "zod";
import type { Submitted } from "@/lib/contracts/changes";
import { email, shortName } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { ROLES } from "@/lib/contracts/roles";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize } from "../actor";
import type { Authority } from "../changes/payload";
import { submit } from "../changes/submit";
import { type Account, byPassword, sealed } from "./account";
import { needsConfirmation } from "./confirm-accounts";
import { hashPassword, newPassword } from "./password";

const distinct = <Item extends string>(items: Item[]): Item[] => [...new Set(items)].sort();

export const accessInput = z.object({
  email,
  /** Empty for someone who only owns agents. */
  roles: z.array(z.enum(ROLES)).transform(distinct),
  groups: z.array(shortName).max(100).default([]).transform(distinct),
});
const userInput = accessInput.extend({ password: newPassword });

const taken = (email: string): Problem => new Problem("already_exists", `There is already an account for ${email}.`);

/** Validates and hashes, which is slow and so happens before the log's lock is taken. */
export async function prepareAccount(input: z.input<typeof userInput>): Promise<Account> {
  const { password, ...access } = parseInput(userInput, input);
  return { ...access, disabled: false, ...byPassword(await hashPassword(password)) };
}

export async function createAccount(
  transaction: LogTransaction,
  authority: Authority,
  account: Account,
): Promise<{ email: string }> {
  const { db, keys, now } = transaction;
  const { email, roles, groups } = account;
  const { count } = await db.user.createMany({
    data: { ...sealed(keys, account), createdAt: now },
    skipDuplicates: true,
  });
  if (count === 0) throw taken(email);
  const access_source = account.assignedAccess ? "console" : undefined;
  transaction.append({ type: "user_added", ...authority, email, roles, groups, access_source });
  return { email };
}

export async function submitAccount(
  transaction: LogTransaction,
  actor: Actor,
  account: Account,
): Promise<Submitted<{ email: string }>> {
  const { email, roles, groups, disabled, ...credentials } = account;
  if (await transaction.db.user.count({ where: { email } })) throw taken(email);
  const subject = {
    email,
    roles,
    groups,
    disabled,
    ...(account.assignedAccess && { accessSource: "console" as const }),
  };
  return submit(transaction, actor, {
    payload: { kind: "access", subject, before: null, credentials },
    isGuarded: roles.includes("admin"),
    apply: (authority) => createAccount(transaction, authority, account),
  });
}

export async function addUser(
  { log }: Gate,
  actor: Actor,
  input: z.input<typeof userInput>,
): Promise<Submitted<{ email: string }>> {
  authorize(actor, "people.manage");
  const account = await prepareAccount(input);
  return log.transact(async (transaction) => {
    const unconfirmed = await needsConfirmation(transaction, actorName(actor), account);
    return submitAccount(transaction, actor, { ...account, unconfirmed });
  });
}
