import { z } from "zod";
import { sha256Hex } from "#sha256";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import type { LogView } from "../../log/view";
import { actorName } from "../actor";
import { readLoggedAccounts } from "../changes/standing";
import { type Account, byPassword, findAccount, updateAccount } from "./account";
import { needsConfirmation } from "./confirm-accounts";
import { isLinkRevoked } from "./link";
import { hashPassword, hasCode, needsCode, newPassword } from "./password";

const redeemInput = z.object({ token: z.string(), password: newPassword, code: z.string().trim().default("") });

async function accountOfLink(view: LogView, token: string): Promise<Account | undefined> {
  const account = await findAccount(view, { linkHash: sha256Hex(token) });
  if (!account || account.disabled || Date.parse(account.linkExpiresAt!) <= Date.parse(view.now)) return undefined;
  return isLinkRevoked(await readLoggedAccounts(view), account.email) ? undefined : account;
}

/** Undefined for a link that does not work. Looking does not use it up. */
export async function readLink(
  { log }: Gate,
  token: string,
): Promise<{ email: string; wantsCode: boolean } | undefined> {
  const account = await log.read((view) => accountOfLink(view, token));
  return account && { email: account.email, wantsCode: hasCode(account.passwordHash) };
}

export async function redeemLink(gate: Gate, input: z.input<typeof redeemInput>): Promise<{ email: string }> {
  const { token, password, code } = parseInput(redeemInput, input);
  const dead = new Problem(
    "forbidden",
    "This link is wrong, has expired or has been used. Ask an admin for a new one.",
  );
  if (!(await readLink(gate, token))) throw dead;
  const credentials = byPassword(await hashPassword(password));
  return gate.log.transact(async (transaction) => {
    const account = await accountOfLink(transaction, token);
    if (!account) throw dead;
    if (hasCode(account.passwordHash) && !needsCode(account.passwordHash, code)) {
      throw new Problem("forbidden", "The code is wrong.");
    }
    const { email } = account;
    const issuer = (await readLoggedAccounts(transaction)).get(email)?.sponsor;
    const unconfirmed = await needsConfirmation(transaction, issuer, account);
    await updateAccount(transaction, { ...account, ...credentials, unconfirmed });
    if (unconfirmed) transaction.announce({ topic: "change" });
    transaction.append({ type: "password_changed", actor: actorName({ kind: "user", email }), email });
    return { email };
  });
}
