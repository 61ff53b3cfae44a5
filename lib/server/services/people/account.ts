import type { Access } from "@/lib/contracts/changes";
import { Problem } from "@/lib/contracts/problem";
import { canonicalJson } from "@/lib/json/canonical";
import { sameHash } from "@/lib/evidence/tree";
import type { User } from "../../db/generated/client";
import type { Keys } from "../../keys";
import type { LogTransaction } from "../../log/transaction";
import type { LogView } from "../../log/view";
import { logger } from "../../logger";
import type { UserActor } from "../actor";

/** How a person proves who they are: by a password, by a link that lets them choose one, or through the provider. */
export type Credentials = {
  passwordHash: string;
  linkHash: string | null;
  linkExpiresAt: string | null;
  /** The digest of the provider's issuer and its subject for the person. */
  identity: string | null;
  /** Whether the provider called them an admin at their last sign-in. The role itself may lag behind. */
  claimsAdmin: boolean;
  /** One admin alone set these credentials up, so they give no access until another admin confirms the account. */
  unconfirmed: boolean;
  /** They sign in through the provider, whose claims do not set their roles and groups. */
  assignedAccess: boolean;
};

export interface Account extends Access, Credentials {
  /** The last verified address that the provider gave, if it is not `email`, by which the log goes on naming them. */
  claimedEmail?: string | null;
}
type Source = Pick<LogView, "db" | "keys">;

export function byPassword(passwordHash: string): Credentials {
  const flags = { claimsAdmin: false, unconfirmed: false, assignedAccess: false };
  return { passwordHash, linkHash: null, linkExpiresAt: null, identity: null, ...flags };
}

type SsoFields = Pick<Credentials, "identity" | "assignedAccess">;

/** True from the invitation on, before the first sign-in has bound an identity. */
export function usesSso({ identity, assignedAccess }: SsoFields): boolean {
  return identity !== null || assignedAccess;
}

export function followsClaims({ identity, assignedAccess }: SsoFields): boolean {
  return identity !== null && !assignedAccess;
}

/** The fields that an edit form's revision covers. */
export function getEditedFields(account: Omit<Access, "roles"> & { roles: string[] } & SsoFields): unknown {
  const { email, roles, groups, disabled } = account;
  return { email, roles, groups, disabled, followsClaims: followsClaims(account) };
}

export function accessOf({ email, roles, groups, disabled }: Access): Access {
  return { email, roles, groups, disabled };
}

function accountOf({ seal, createdAt, linkExpiresAt, ...row }: User): Account {
  return { ...row, linkExpiresAt: linkExpiresAt?.toISOString() ?? null } as Account;
}

/** The columns to store for an account. Every write of one goes through here. */
export function sealed(keys: Keys, account: Account): Account & { seal: Buffer<ArrayBuffer> } {
  const { passwordHash, linkHash, linkExpiresAt, identity, claimsAdmin, claimedEmail = null } = account;
  const fields = { ...accessOf(account), passwordHash, linkHash, linkExpiresAt, identity, claimsAdmin };
  const { unconfirmed = false, assignedAccess = false } = account;
  const added = { claimedEmail, unconfirmed, assignedAccess };
  // Each is left out while null or false, so that a MAC computed before its column existed still verifies.
  const covered = { ...fields, ...Object.fromEntries(Object.entries(added).filter(([, value]) => value)) };
  return { ...fields, ...added, seal: keys.seal("account", canonicalJson(covered)) };
}

export function isIntact(keys: Keys, row: User): boolean {
  return sameHash(sealed(keys, accountOf(row)).seal, row.seal);
}

export async function updateAccount({ db, keys }: LogTransaction, account: Account): Promise<void> {
  await db.user.update({ where: { email: account.email }, data: sealed(keys, account) });
}

/** Undefined if there is no such account, or it was made or edited by SQL. */
export async function findAccount(
  { db, keys }: Source,
  by: string | { linkHash: string } | { identity: string },
): Promise<Account | undefined> {
  const row = await db.user.findUnique({ where: typeof by === "string" ? { email: by } : by });
  if (!row) return undefined;
  if (isIntact(keys, row)) return accountOf(row);
  logger.error({ email: row.email }, "An account was edited in the database and is being refused");
  return undefined;
}

export async function requireAccount(source: Source, email: string): Promise<Account> {
  const account = await findAccount(source, email);
  if (!account) throw new Problem("not_found", `There is no usable account for ${email}.`);
  return account;
}

export async function findActiveUser(source: Source, email: string): Promise<UserActor | undefined> {
  const account = await findAccount(source, email);
  return account && !account.disabled && !account.unconfirmed
    ? { kind: "user", email, roles: account.roles, groups: account.groups }
    : undefined;
}

/** One who has yet to use their invitation, or whom the provider no longer calls an admin, cannot sign in and does not count. */
export async function hasAdminBesides({ db, keys }: Source, email: string): Promise<boolean> {
  const admins = await db.user.findMany({
    where: { email: { not: email }, disabled: false, roles: { has: "admin" }, linkHash: null },
  });
  return admins.some(
    (row) =>
      isIntact(keys, row) && (followsClaims(row) ? row.claimsAdmin : row.identity !== null || !row.assignedAccess),
  );
}
