import { email as emailAddress } from "@/lib/contracts/identifiers";
import type { AccessSource } from "@/lib/contracts/people";
import { type Role, ROLES } from "@/lib/contracts/roles";
import { digestOfJson } from "@/lib/json/canonical";
import type { SsoSettings } from "../../sso-settings";
import { type Credentials, usesSso } from "../people/account";

export type Claims = Record<string, unknown>;

export interface Claimed {
  identity: string;
  email: string | undefined;
  isEmailVerified: boolean;
  roles: Role[];
  groups: string[];
  /** A claim that the settings read was left out for its size, so `roles` and `groups` are incomplete. */
  hasOverage: boolean;
}

/** Whether any claim value gives a role. If none does, as with Google, which sends no groups, admins assign them. */
export function mapsRoles(sso: SsoSettings | undefined): boolean {
  return ROLES.some((role) => sso?.roles[role].length);
}

/** Who assigns the account's roles and groups under single sign-on, now or once it is connected. */
export function getAccessSource(sso: SsoSettings | undefined, account: Credentials | undefined): AccessSource {
  if (!account) return "provider";
  return (usesSso(account) ? account.assignedAccess : !mapsRoles(sso)) ? "console" : "provider";
}

/** Above 200 groups, Entra ID sends a distributed claim (OpenID Connect Core 5.6.2) or `hasgroups` instead. */
function isOverage(claims: Claims, name: string): boolean {
  const isDistributed = Object.hasOwn(Object(claims._claim_names), name);
  return claims[name] === undefined && (isDistributed || (name === "groups" && isTrue(claims.hasgroups)));
}

/** Some providers send a boolean claim as a string or a digit. */
function isTrue(value: unknown): boolean {
  return value === true || value === "true" || value === 1 || value === "1";
}

/** A name is tried whole first, because some providers name claims by URL; otherwise dots lead into objects. */
function valuesOf(claims: Claims, name: string): unknown[] {
  const inside = (value: unknown, key: string): unknown => (value as Claims | null | undefined)?.[key];
  return [claims[name] ?? name.split(".").reduce(inside, claims)].flat();
}

/** What the provider's claims amount to here. A value that the settings do not name gives nothing. */
export function readClaims(sso: SsoSettings, claims: Claims): Claimed {
  const roleValues = valuesOf(claims, sso.rolesClaim);
  const groupValues = valuesOf(claims, sso.groupsClaim);
  const groups = sso.groups.filter(({ value }) => groupValues.includes(value)).map(({ group }) => group);
  // Entra ID sends no `email_verified`. Its optional `xms_edov` says that the tenant has verified the address's domain.
  const verified = claims.email_verified ?? claims.xms_edov ?? sso.trustsEmail;
  return {
    identity: digestOfJson({ issuer: String(claims.iss), subject: String(claims.sub) }),
    email: emailAddress.safeParse(claims.email).data,
    isEmailVerified: isTrue(verified),
    roles: ROLES.filter((role) => sso.roles[role].some((value) => roleValues.includes(value))).sort(),
    groups: [...new Set(groups)].sort(),
    hasOverage:
      (mapsRoles(sso) && isOverage(claims, sso.rolesClaim)) ||
      (sso.groups.length > 0 && isOverage(claims, sso.groupsClaim)),
  };
}
