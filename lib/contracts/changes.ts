import type { CatalogChange } from "@/lib/policy/catalog-change";
import type { Namespace } from "@/lib/policy/catalog";
import type { Policy } from "@/lib/policy/policy";
import type { AgentSettings } from "./agents";
import type { ExecutorKind } from "./loop-settings";
import type { AccessSource } from "./people";
import type { Role } from "./roles";

export const CHANGE_KINDS = [
  "policy",
  "catalog",
  "access",
  "agent",
  "executor",
  "pattern_removal",
  "second_admin_off",
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export const CHANGE_VERDICTS = ["approved", "rejected", "withdrawn"] as const;
export type ChangeVerdict = (typeof CHANGE_VERDICTS)[number];
export type ChangeState = "waiting" | "stale" | ChangeVerdict;

export const MAX_NOTE_LENGTH = 2000;

/** What an approval of turning the rule off is bound to. */
export const SECOND_ADMIN_OFF = { second_admin: false } as const;

/** The answer to a change that may need a second admin. */
export type Submitted<Result = object> = ({ status: "applied" } & Result) | { status: "waiting"; changeId: string };

export type Access = { email: string; roles: Role[]; groups: string[]; disabled: boolean };

/** `accessSource` is given only if the change sets it. */
export type ProposedAccess = Access & { accessSource?: AccessSource };

/** A URL or a pattern, which only admins may read. Its digest is logged, so `salt` keeps it from being guessed. */
export type SaltedText = { text: string; salt: string };

/** `textDigest` is the digest of a `SaltedText`. */
export type ExecutorSubject = { namespace: string; kind: ExecutorKind; textDigest: string };
export type PatternSubject = { name: string; textDigest: string };

export interface ChangeSummary {
  id: string;
  logIndex: number;
  kind: ChangeKind;
  /** The account, for a change of access. */
  email: string | null;
  /** The digest that an approval must carry. For a policy it is the policy's digest. */
  digest: string;
  proposer: string;
  proposedAt: string;
  state: ChangeState;
  staleBecause: string | null;
  closing: { by: string; at: string; logIndex: number } | null;
}

/** What the approver is shown, and so computes the digest from. */
export type ChangeContent =
  | {
      kind: "policy";
      source: string;
      acceptedFindings: string[];
      restores: number | null;
      base: { version: number; policy: Policy };
      namespaces: readonly Namespace[];
    }
  | { kind: "catalog"; namespaces: Namespace[]; effects: CatalogChange[] }
  | { kind: "access"; before: Access | null; after: ProposedAccess }
  | { kind: "agent"; before: AgentSettings; after: AgentSettings }
  /** `secret` is given to admins, while the change waits. */
  | { kind: "executor"; subject: ExecutorSubject; secret: SaltedText | null; isReplacement: boolean }
  | { kind: "pattern_removal"; subject: PatternSubject; secret: SaltedText | null }
  | { kind: "second_admin_off" };

export interface ChangeDetail extends ChangeSummary {
  content: ChangeContent;
  note: string | null;
  reason: string | null;
  /** Once a new admin must add a code to their password: who passes it on and, for that person only, the code. */
  signInCode: { holder: string; code: string | null } | null;
}

export interface SecondAdminRule {
  isOn: boolean;
  adminCount: number;
  /** On, and there are admins enough to keep it. */
  isInForce: boolean;
}

const CHANGE_TITLES: Record<Exclude<ChangeKind, "access">, string> = {
  policy: "Publish a policy",
  catalog: "Change the catalog",
  agent: "Change an agent’s owner",
  executor: "Set an executor",
  pattern_removal: "Remove a vault pattern",
  second_admin_off: "Turn off the second-admin rule",
};

export function changePath(id: string): string {
  return `/policy/changes/${id}`;
}

export function changeTitle({ kind, email }: { kind: ChangeKind; email?: string | null }): string {
  return kind === "access" ? `Change the access of ${email}` : CHANGE_TITLES[kind];
}
