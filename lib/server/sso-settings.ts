import { z } from "zod";
import { shortName } from "@/lib/contracts/identifiers";
import type { Role } from "@/lib/contracts/roles";
import { suggestion } from "@/lib/policy/text";

export interface SsoSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** What the sign-in button calls the provider. */
  name: string;
  scopes: string;
  rolesClaim: string;
  groupsClaim: string;
  /** The claim values that give each role, and each group. */
  roles: Record<Role, string[]>;
  groups: { group: string; value: string }[];
  /** Takes an email as verified when the provider does not say. */
  trustsEmail: boolean;
}

export const SSO_PREFIX = "COUNTERSIGN_OIDC_";

const required = z.string("is needed for single sign-on").trim().min(1, "is needed for single sign-on");

// Semicolons, because a value may be a directory name such as "CN=Finance,OU=Groups".
const list = z
  .string()
  .default("")
  .transform((text) => text.split(";").map((item) => item.trim()))
  .transform((items) => items.filter(Boolean));

const groupMapping = z
  .string()
  .transform((item) => {
    const [group = "", ...rest] = item.split("=");
    return { group: group.trim(), value: (rest.length > 0 ? rest.join("=") : group).trim() };
  })
  .refine(
    ({ group, value }) => value !== "" && shortName.safeParse(group).success,
    "must be GROUP or GROUP=VALUE, separated by semicolons",
  );

/** Tokens are believed because of who answers, so only this machine may answer without TLS. */
function isProtected(issuer: string): boolean {
  const url = URL.canParse(issuer) ? new URL(issuer) : undefined;
  return url?.protocol === "http:"
    ? ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname)
    : url?.protocol === "https:";
}

export const ssoSchema = z.strictObject({
  ISSUER: required.refine(isProtected, "must be an https:// address"),
  CLIENT_ID: required,
  CLIENT_SECRET: required,
  NAME: z.string().trim().default("single sign-on"),
  SCOPES: z
    .string()
    .default("openid email profile")
    .refine((scopes) => scopes.split(" ").includes("openid"), "must include openid, separated by spaces"),
  ROLES_CLAIM: z.string().trim().default("groups"),
  GROUPS_CLAIM: z.string().trim().default("groups"),
  ADMINS: list,
  REVIEWERS: list,
  AUDITORS: list,
  GROUPS: list.pipe(z.array(groupMapping)),
  TRUST_EMAIL: z.stringbool("must be true or false").default(false),
});

function faultsOf(issue: z.core.$ZodIssue): string[] {
  if (issue.code !== "unrecognized_keys") return [`${SSO_PREFIX}${String(issue.path[0])} ${issue.message}.`];
  const known = Object.keys(ssoSchema.shape).map((name) => SSO_PREFIX + name);
  return issue.keys.map((key) => `${SSO_PREFIX}${key} is not a setting.${suggestion(SSO_PREFIX + key, known)}`);
}

/** `sso` is left out if none of its settings is given, or there are faults. */
export function readSsoSettings(environment: Record<string, string | undefined>): {
  sso?: SsoSettings;
  faults: string[];
} {
  const given = Object.entries(environment).filter(([name, value]) => name.startsWith(SSO_PREFIX) && value);
  if (given.length === 0) return { faults: [] };
  const { data, error } = ssoSchema.safeParse(
    Object.fromEntries(given.map(([name, value]) => [name.slice(SSO_PREFIX.length), value])),
  );
  if (error) return { faults: error.issues.flatMap(faultsOf) };
  const sso = {
    issuer: data.ISSUER,
    clientId: data.CLIENT_ID,
    clientSecret: data.CLIENT_SECRET,
    name: data.NAME,
    scopes: data.SCOPES,
    rolesClaim: data.ROLES_CLAIM,
    groupsClaim: data.GROUPS_CLAIM,
    roles: { admin: data.ADMINS, reviewer: data.REVIEWERS, auditor: data.AUDITORS },
    groups: data.GROUPS,
    trustsEmail: data.TRUST_EMAIL,
  };
  return { sso, faults: [] };
}
