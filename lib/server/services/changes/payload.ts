import type { AgentSettings } from "@/lib/contracts/agents";
import type {
  Access,
  ExecutorSubject,
  PatternSubject,
  ProposedAccess,
  SECOND_ADMIN_OFF,
} from "@/lib/contracts/changes";
import type { EntryOf } from "@/lib/evidence/entries";
import { digestOfBytes } from "@/lib/json/canonical";
import type { Namespace } from "@/lib/policy/catalog";
import type { CatalogChange } from "@/lib/policy/catalog-change";
import type { Policy } from "@/lib/policy/policy";
import { integrityFailure, type LogView } from "../../log/view";
import type { Credentials } from "../people/account";

export type PolicyPayload = {
  kind: "policy";
  subject: Policy;
  source: string;
  acceptedFindings: string[];
  baseVersion: number;
  restores?: number;
};

/** `credentials` are given for a new account only. */
export type AccessPayload = {
  kind: "access";
  subject: ProposedAccess;
  before: Access | null;
  credentials?: Credentials;
};

/** `secret` is an encrypted `SaltedText`. `baseIndex` is the `logIndex` of the setting at the proposal, or null. */
export type LoopSettingPayload = { secret: string; baseIndex: number | null } & (
  { kind: "executor"; subject: ExecutorSubject } | { kind: "pattern_removal"; subject: PatternSubject }
);

/** All that applying a change takes. An approval carries the digest of `subject`; the log binds the whole. */
export type Payload =
  | PolicyPayload
  | AccessPayload
  | LoopSettingPayload
  | { kind: "agent"; subject: AgentSettings; before: AgentSettings }
  | { kind: "catalog"; subject: Namespace[]; effects: CatalogChange[] }
  | { kind: "second_admin_off"; subject: typeof SECOND_ADMIN_OFF };

/** The fields by which an entry says who made a change and, if it took a second admin, who approved it. */
export interface Authority {
  actor: string;
  change_id?: string;
  approved_by?: string;
}

export async function readPayload({ db }: LogView, proposal: EntryOf<"change_proposed">): Promise<Payload> {
  const row = await db.changePayload.findUnique({ where: { changeId: proposal.change_id } });
  if (!row || digestOfBytes(row.document) !== proposal.payload_digest) {
    throw integrityFailure(`the stored content of change ${proposal.change_id} is not what was proposed.`);
  }
  return JSON.parse(row.document) as Payload;
}
