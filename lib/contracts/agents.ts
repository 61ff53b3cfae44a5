import type { RateLimit } from "./rate-limit";

export const DEFAULT_KEY_LIFETIME = "365d";
export const DEFAULT_OVERLAP = "1d";
export const EXPIRY_WARNING_DAYS = 14;

export type AgentSettings = {
  name: string;
  /** An account's email. Null for a service agent. */
  owner: string | null;
  /** Globs over capability names. Empty for every capability. */
  scopes: string[];
};

/** How many rules one step can open to owners. More are edited in the policy editor. */
export const MAX_OWNER_APPROVAL_RULES = 100;

/** The live rules that can hold an agent's requests, by whether they have `allow_requester`. */
export interface OwnerApproval {
  policyVersion: number;
  allowingRuleIds: string[];
  refusingRuleIds: string[];
}

export function describeOwner(owner: AgentSettings["owner"]): string {
  return owner ?? "none (service agent)";
}

export function describeScopes(scopes: AgentSettings["scopes"]): string {
  return scopes.join(", ") || "every capability";
}

export interface IssuedKey {
  agent: string;
  keyId: string;
  /** Shown once. Only its hash is stored. */
  apiKey: string;
  expiresAt: string | null;
  /** True if the admin who issued it cannot approve its requests although they do not own the agent. */
  isIssuerRequester: boolean;
}

/** A working key that a person created in the console. */
export interface CreatedKey {
  id: string;
  agent: string;
  createdBy: string;
  expiresAt: string | null;
  /** True if a rotation has set `expiresAt`. */
  isRotated: boolean;
}

export interface KeySummary {
  id: string;
  status: "active" | "expiring" | "expired" | "revoked";
  createdAt: string;
  revokedAt: string | null;
  expiresAt: string | null;
  lastUsedAt: string | null;
  /** The admin who issued it under the second-admin rule, and so cannot approve its requests. */
  issuer: string | null;
}

export interface AgentSummary extends AgentSettings {
  /** While true, the agent's keys are refused. */
  isOwnerDisabled: boolean;
  createdAt: string;
  revokedAt: string | null;
  lastDecisionAt: string | null;
  rateLimit: RateLimit | null;
  keys: KeySummary[];
  /** What each edit form sends back, so that a stale save is refused. */
  revisions: { settings: string; rateLimit: string };
}
