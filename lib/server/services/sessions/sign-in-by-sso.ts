import type { SsoRefusal } from "@/lib/contracts/people";
import type { Role } from "@/lib/contracts/roles";
import { canonicalJson } from "@/lib/json/canonical";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import type { SsoSettings } from "../../sso-settings";
import { actorName } from "../actor";
import { readRule } from "../changes/rule";
import { accessOf, type Account, byPassword, findAccount, hasAdminBesides, updateAccount } from "../people/account";
import { createAccount } from "../people/add-user";
import { NO_PASSWORD } from "../people/password";
import { logAccessChange } from "../people/store-access";
import { type Claimed, type Claims, getAccessSource, mapsRoles, readClaims } from "./claims";
import { closeSessions } from "./end-sessions";
import { openSession } from "./open-session";
import { resumeSession, type SessionClaim } from "./session";
import { countAttempt } from "./throttle";

const SYSTEM = { actor: "system" };

interface SsoInput {
  /** From a validated ID token, and the provider's user info. */
  claims: Claims;
  userAgent: string;
  /** The session that the browser already has. Only its owner can attach an identity to an existing account. */
  session?: SessionClaim;
}

/** The account that the identity has, may be attached to, or (undefined) may be given. */
async function ownerOf(
  transaction: LogTransaction,
  sso: SsoSettings,
  { identity, email, isEmailVerified, roles, hasOverage }: Claimed,
  signedInAs: string | undefined,
): Promise<Account | undefined | SsoRefusal> {
  const known = await findAccount(transaction, { identity });
  if (known) return signedInAs && signedInAs !== known.email ? "email_differs" : known;
  const named = email ? await findAccount(transaction, email) : undefined;
  const isInvited = named?.assignedAccess && named.identity === null;
  const needsClaimedRole = !isInvited && (!signedInAs || mapsRoles(sso));
  if (needsClaimedRole && roles.length === 0) return hasOverage ? "groups_overage" : "no_access";
  if (!email || !isEmailVerified) return "email_unverified";
  if (signedInAs) return (signedInAs === email && named) || "email_differs";
  if (isInvited) return named;
  return (await transaction.db.user.count({ where: { OR: [{ email }, { identity }] } })) > 0
    ? "email_taken"
    : undefined;
}

/** The claims change who is an admin only where one admin could do so alone. */
async function getClaimedRoles(
  transaction: LogTransaction,
  claimed: Claimed,
  before: Account | undefined,
): Promise<Role[]> {
  const [wasAdmin, claimsAdmin] = [before?.roles.includes("admin") ?? false, claimed.roles.includes("admin")];
  const isHeld =
    wasAdmin !== claimsAdmin &&
    ((await readRule(transaction)).isInForce || (wasAdmin && !(await hasAdminBesides(transaction, before!.email))));
  const others = claimed.roles.filter((role) => role !== "admin");
  return (isHeld ? wasAdmin : claimsAdmin) ? ["admin", ...others] : others;
}

/** The account as this sign-in leaves it. With `assignedAccess`, it keeps the roles and groups of `before`. */
async function applyClaims(
  transaction: LogTransaction,
  claimed: Claimed,
  before: Account | undefined,
  assignedAccess: boolean,
): Promise<Account> {
  const email = before?.email ?? claimed.email!;
  const { roles, groups } = assignedAccess
    ? before!
    : { roles: await getClaimedRoles(transaction, claimed, before), groups: claimed.groups };
  const claimsAdmin = claimed.roles.includes("admin");
  const address = (claimed.isEmailVerified && claimed.email) || (before?.claimedEmail ?? email);
  const claimedEmail = address === email ? null : address;
  return {
    ...byPassword(NO_PASSWORD),
    email,
    roles,
    groups,
    disabled: false,
    identity: claimed.identity,
    claimsAdmin,
    claimedEmail,
    assignedAccess,
  };
}

async function store(transaction: LogTransaction, before: Account | undefined, after: Account): Promise<void> {
  const { email } = after;
  if (before) await updateAccount(transaction, after);
  else await createAccount(transaction, SYSTEM, after);
  if (before?.identity !== after.identity) {
    const actor = before ? actorName({ kind: "user", email }) : SYSTEM.actor;
    transaction.append({ type: "identity_linked", actor, email, identity_digest: after.identity! });
    await closeSessions(transaction, actor, { email });
  }
  if (before && canonicalJson(accessOf(before)) !== canonicalJson(accessOf(after))) {
    await logAccessChange(transaction, SYSTEM, accessOf(after));
  }
}

function refusalOf({ roles, claimsAdmin, assignedAccess }: Account): SsoRefusal | undefined {
  if (assignedAccess) return undefined;
  if (roles.length === 0) return claimsAdmin ? "admin_unconfirmed" : "no_access";
  return roles.includes("admin") && !claimsAdmin ? "admin_withdrawn" : undefined;
}

/** Brings the account in line with the claims, then opens a session if any access is left. */
export async function signInBySso(gate: Gate, input: SsoInput): Promise<SessionClaim | SsoRefusal> {
  const sso = gate.settings.sso!;
  const claimed = readClaims(sso, input.claims);
  const signedInAs = input.session && (await resumeSession(gate, input.session))?.email;
  // So that someone whom the provider knows, but who has no access, cannot fill the log.
  const attempt = await countAttempt(gate, "session", claimed.identity);

  const result = await gate.log.transact(async (transaction) => {
    const refuse = (code: SsoRefusal, email?: string): SsoRefusal => {
      if (!attempt.refusal) transaction.append({ type: "sign_in_refused", ...SYSTEM, email, code });
      return code;
    };
    const before = await ownerOf(transaction, sso, claimed, signedInAs);
    if (typeof before === "string") return refuse(before, before === "email_taken" ? claimed.email : signedInAs);
    if (before?.disabled) return refuse("disabled", before.email);
    if (before?.unconfirmed) return refuse("unconfirmed", before.email);
    const assignedAccess = getAccessSource(sso, before) === "console";
    // The stored roles may be out of date, so they open no session, but the provider has not withdrawn them either.
    if (claimed.hasOverage && !assignedAccess) return refuse("groups_overage", before?.email);
    const after = await applyClaims(transaction, claimed, before, assignedAccess);
    const { email } = after;
    const refusal = refusalOf(after);
    // Attaching would cost the person their password and give them no way in.
    if (refusal && before && before.identity !== after.identity) return refuse(refusal, email);
    await store(transaction, before, after);
    if (!refusal) return openSession(transaction, email, { userAgent: input.userAgent, method: "sso" });
    await closeSessions(transaction, SYSTEM.actor, { email });
    return refuse(refusal, email);
  });
  if (typeof result !== "string") await attempt.clear();
  return result;
}
