// An admin who chose an account's first password, and then has it made an admin, would hold both votes. So the
// account's password gains a second part, which only another admin is shown.
import type { Keys } from "../../keys";
import type { LogView } from "../../log/view";
import { findAccount, usesSso } from "../people/account";
import { CODE_LENGTH } from "../people/password";
import type { AccessPayload } from "./payload";
import { isIndependent, readLoggedAccounts } from "./standing";

export function signInCode(keys: Keys, changeId: string): string {
  return keys.seal("sign-in code", changeId).toString("hex").slice(0, CODE_LENGTH);
}

/** Who passes the code on, or undefined if the change needs none. */
export async function codeHolder(
  view: LogView,
  { subject, before, credentials }: AccessPayload,
  { proposer, approver }: { proposer: string; approver: string },
): Promise<string | undefined> {
  if (!subject.roles.includes("admin") || before?.roles.includes("admin")) return undefined;
  // An account that signs in through the provider has no password to extend.
  const account = credentials ?? (await findAccount(view, subject.email));
  if (account && usesSso(account)) return undefined;
  const sponsor = before ? (await readLoggedAccounts(view)).get(subject.email)?.sponsor : `user:${proposer}`;
  if (isIndependent(sponsor)) return undefined;
  return sponsor === `user:${approver}` ? proposer : approver;
}
