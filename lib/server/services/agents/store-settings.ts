import type { AgentSettings } from "@/lib/contracts/agents";
import { Problem } from "@/lib/contracts/problem";
import type { EntryOf } from "@/lib/evidence/entries";
import type { Db } from "../../db/database";
import type { LogTransaction } from "../../log/transaction";
import { closeOpenApprovals } from "../approvals/close";
import type { Authority } from "../changes/payload";
import { findAccount } from "../people/account";

/** Undefined if there is no such agent, or it has been revoked. */
export async function readAgentSettings(db: Db, name: string): Promise<AgentSettings | undefined> {
  const select = { name: true, owner: true, scopes: true };
  return (await db.agent.findFirst({ where: { name, revokedAt: null }, select })) ?? undefined;
}

export function toEntryFields({
  name,
  owner,
  scopes,
}: AgentSettings): Pick<EntryOf<"agent_added">, "agent" | "owner" | "scopes"> {
  return { agent: name, owner: owner ?? undefined, scopes: scopes.length > 0 ? scopes : undefined };
}

/**
 * Returns the email of the active account that has `address`, as its own or as its latest at the single-sign-on
 * provider. An unknown address is refused, because a misspelt owner would let the real one approve.
 */
export async function resolveOwner(transaction: LogTransaction, address: string): Promise<string> {
  const rows = await transaction.db.user.findMany({
    where: { OR: [{ email: address }, { claimedEmail: address }] },
    select: { email: true },
  });
  const email = rows.length === 1 ? rows[0]!.email : address;
  const account = await findAccount(transaction, email);
  if (!account) throw new Problem("not_found", `The owner ${address} has no account. Add them under People first.`);
  if (account.disabled) throw new Problem("conflict", `The account ${email} is disabled, so it cannot own an agent.`);
  return email;
}

/** Call it in `log.reconfigure`. A change of owner cancels the open approvals, which were made for the previous one. */
export async function storeAgentSettings(
  transaction: LogTransaction,
  authority: Authority,
  settings: AgentSettings,
): Promise<AgentSettings> {
  const { db, now } = transaction;
  const { name, owner, scopes } = settings;
  const isOwnerChanged = (await readAgentSettings(db, name))?.owner !== owner;
  // The account may have been disabled while the change waited for a second admin.
  if (isOwnerChanged && owner !== null) await resolveOwner(transaction, owner);
  await db.agent.update({ where: { name }, data: { scopes, ...(isOwnerChanged && { owner, ownerDisabled: false }) } });
  transaction.append({ type: "agent_changed", ...authority, ...toEntryFields(settings) });
  if (isOwnerChanged) {
    transaction.announce({ topic: "access" });
    const cancellation = { type: "approval_cancelled", actor: authority.actor, cause: "owner_changed" } as const;
    await closeOpenApprovals(transaction, { agent: name, deadline: { gt: now } }, cancellation);
  }
  return settings;
}
