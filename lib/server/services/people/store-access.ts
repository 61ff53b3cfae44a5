import type { ProposedAccess } from "@/lib/contracts/changes";
import { Problem } from "@/lib/contracts/problem";
import type { LogTransaction } from "../../log/transaction";
import { actorName } from "../actor";
import { syncOwnerStatus } from "../agents/owner-status";
import type { AccessPayload, Authority } from "../changes/payload";
import { isActiveAdmin } from "../changes/standing";
import { mayHoldFeedToken } from "../feed/token-row";
import { revokeFeedTokens } from "../feed/tokens";
import { closeSessions } from "../sessions/end-sessions";
import { hasAdminBesides, requireAccount, updateAccount } from "./account";
import { createAccount } from "./add-user";
import { withCode } from "./password";

/** Logs an account's new access, and revokes its feed tokens if that access no longer allows them. */
export async function logAccessChange(
  transaction: LogTransaction,
  authority: Authority,
  { accessSource, ...access }: ProposedAccess,
): Promise<void> {
  transaction.append({ type: "user_changed", ...authority, ...access, access_source: accessSource });
  if (mayHoldFeedToken(access)) return;
  await revokeFeedTokens(transaction, authority.actor, { createdBy: actorName({ kind: "user", email: access.email }) });
}

/** Makes or changes an account. Given a `code`, signing in takes it after the password from now on. */
export async function storeAccess(
  transaction: LogTransaction,
  authority: Authority,
  { subject, before, credentials }: AccessPayload,
  code?: string,
): Promise<{ email: string }> {
  const { email, disabled, accessSource } = subject;
  const account = { ...(credentials ?? (await requireAccount(transaction, email))), ...subject };
  if (code) account.passwordHash = withCode(account.passwordHash, code);
  if (accessSource) account.assignedAccess = accessSource === "console";
  // Wherever a confirmation needs a second admin, so does a promotion, and its code proves more.
  if (subject.roles.includes("admin")) account.unconfirmed = false;
  if (!before) return createAccount(transaction, authority, account);

  if (isActiveAdmin(before) && !isActiveAdmin(subject) && !(await hasAdminBesides(transaction, email))) {
    throw new Problem("conflict", `${email} is the last admin who can sign in. Make someone else an admin first.`);
  }
  await updateAccount(transaction, account);
  await logAccessChange(transaction, authority, subject);
  await syncOwnerStatus(transaction, authority.actor, subject);
  if (disabled || code || accessSource === "provider") await closeSessions(transaction, authority.actor, { email });
  return { email };
}
