// A proposal is stale once what it was based on has changed. It can then only be rejected or withdrawn.
import { isDeepStrictEqual } from "node:util";
import { bareName } from "@/lib/evidence/actor";
import type { EntryOf } from "@/lib/evidence/entries";
import type { ProvedEntry } from "../../log/entries";
import { latestEntry } from "../../log/latest";
import type { LogView } from "../../log/view";
import { readAgentSettings } from "../agents/store-settings";
import { findSettingIndex } from "../loop-settings/store";
import { findAccount } from "../people/account";
import { readPayload } from "./payload";
import { entriesAfter, hasStayedAdmin, type LoggedAccount } from "./standing";

export type Proposal = ProvedEntry<EntryOf<"change_proposed">>;

/** A claim that is held for two admins leaves no entry, so only the account's row shows that it was taken back. */
async function contradictsClaim(view: LogView, { entry }: Proposal, email: string): Promise<boolean> {
  const account = await findAccount(view, email);
  if (!account?.identity) return false;
  const payload = await readPayload(view, entry);
  if (payload.kind !== "access") return false;
  const { roles, accessSource = account.assignedAccess ? "console" : "provider" } = payload.subject;
  if (accessSource === "console") return false;
  const willBeAdmin = roles.includes("admin");
  return willBeAdmin !== account.roles.includes("admin") && willBeAdmin !== account.claimsAdmin;
}

/** A new account's link waits inside its proposal, so what would end the link ends the proposal. */
async function stalenessOfInvitation(view: LogView, { index, entry: { email } }: Proposal): Promise<string | null> {
  for await (const { entry } of entriesAfter(
    view,
    ["change_proposed", "backup_restored", "rollback_accepted"],
    index,
  )) {
    if (entry.type !== "change_proposed")
      return "The database has gone back to an earlier state since this was proposed.";
    if (entry.email === email) return "A newer invitation was made for this address.";
  }
  return null;
}

async function findSettingStaleness(view: LogView, { index, entry }: Proposal): Promise<string | null> {
  const payload = await readPayload(view, entry);
  if (payload.kind === "agent") {
    const isCurrent = isDeepStrictEqual(await readAgentSettings(view.db, payload.before.name), payload.before);
    return isCurrent ? null : "The agent has changed since this was proposed.";
  }
  if (payload.kind === "executor") {
    const logIndex = await findSettingIndex(view, "executor", payload.subject.namespace);
    return logIndex === payload.baseIndex ? null : "The namespace’s executor has changed since this was proposed.";
  }
  if (payload.kind === "pattern_removal") {
    const logIndex = await findSettingIndex(view, "pattern", payload.subject.name);
    return logIndex === payload.baseIndex ? null : "The pattern has changed since this was proposed.";
  }
  const ruleIndex = (await latestEntry(view, "second_admin_set"))?.index ?? -1;
  return ruleIndex < index ? null : "The rule has been turned off or on since this was proposed.";
}

/** Why the proposal can no longer be approved, or null if it can. */
export async function findStaleness(
  view: LogView,
  proposal: Proposal,
  accounts: ReadonlyMap<string, LoggedAccount>,
  changedAt: { policy: number; catalog: number },
): Promise<string | null> {
  const { index, entry } = proposal;
  if (!hasStayedAdmin(accounts.get(bareName(entry.actor)), index)) return "Its proposer stopped being an admin.";
  if (entry.email) {
    const account = accounts.get(entry.email);
    if (!account) return stalenessOfInvitation(view, proposal);
    if (account.changedIndex > index) return "The account has changed since this was proposed.";
    const isContradicted = await contradictsClaim(view, proposal, entry.email);
    return isContradicted ? "Single sign-on now says otherwise about this role." : null;
  }
  if (entry.kind !== "policy" && entry.kind !== "catalog") return findSettingStaleness(view, proposal);
  if (changedAt.policy > index) return "The live policy has changed since this was proposed.";
  return changedAt.catalog > index ? "The catalog has changed since this was proposed." : null;
}
