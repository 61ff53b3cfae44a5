import type { Refusal } from "@/lib/approval/machine";
import { may } from "@/lib/contracts/roles";
import { bareName } from "@/lib/evidence/actor";
import type { LogView } from "../../log/view";
import type { UserActor } from "../actor";
import { entriesAfter } from "../changes/standing";
import { type Account, findAccount } from "../people/account";
import type { LoadedApproval } from "./load";
import { loadRequesterCheck } from "./requester";

export type Person = Pick<UserActor, "kind" | "email">;

interface Standing extends Pick<Account, "email" | "claimedEmail"> {
  groups: string[];
  refusal: Refusal | undefined;
}

function refusalOfAccess(
  access: (Pick<Account, "roles" | "disabled"> & { unconfirmed?: boolean }) | undefined,
  isOwnerAllowed: boolean,
): Refusal | undefined {
  if (!access || access.disabled) return { code: "forbidden", message: "Your account has been disabled." };
  if (access.unconfirmed) return { code: "forbidden", message: "Another admin must confirm your account first." };
  if (isOwnerAllowed || may(access.roles, "approvals.vote")) return undefined;
  return { code: "forbidden", message: "Only reviewers may approve or reject." };
}

/** The person's groups as they are now, or why they may take no part in a review. With `isOwnerAllowed`, they need no role. */
export async function standingOf(view: LogView, { email }: Person, isOwnerAllowed = false): Promise<Standing> {
  const account = await findAccount(view, email);
  const refusal = refusalOfAccess(account, isOwnerAllowed);
  return {
    email,
    claimedEmail: account?.claimedEmail ?? null,
    groups: account && !refusal ? account.groups : [],
    refusal,
  };
}

/** The standing that the person has kept since an entry: what was taken away and given back does not count. */
export async function standingSince(
  view: LogView,
  person: Person,
  index: number,
  isOwnerAllowed: boolean,
): Promise<Standing> {
  const standing = await standingOf(view, person, isOwnerAllowed);
  for await (const { entry } of entriesAfter(view, ["user_changed"], index)) {
    if (entry.email !== person.email) continue;
    standing.groups = standing.groups.filter((group) => entry.groups.includes(group));
    standing.refusal ??= refusalOfAccess(entry, isOwnerAllowed);
  }
  return standing;
}

/** The groups that have an active reviewer, sorted. */
export async function staffedGroups({ db }: Pick<LogView, "db">): Promise<string[]> {
  const rows = await db.$queryRaw<{ name: string }[]>`
    SELECT DISTINCT unnest(groups) AS name FROM users WHERE NOT disabled AND NOT unconfirmed AND 'reviewer' = ANY (roles)`;
  return rows.map(({ name }) => name).sort();
}

/** The groups with an active reviewer who has not voted on this request and is not its requester, sorted. */
export async function groupsLeftToAsk(view: LogView, loaded: LoadedApproval): Promise<string[]> {
  const voters = loaded.approval.votes.map(({ actor }) => bareName(actor));
  const reviewers = await view.db.user.findMany({
    where: { disabled: false, unconfirmed: false, roles: { has: "reviewer" }, email: { notIn: voters } },
    select: { email: true, claimedEmail: true, groups: true },
  });
  const checkRequester = await loadRequesterCheck(view, loaded);
  const others: typeof reviewers = [];
  for (const reviewer of reviewers) if (!(await checkRequester(reviewer))) others.push(reviewer);
  return [...new Set(others.flatMap(({ groups }) => groups))].sort();
}
