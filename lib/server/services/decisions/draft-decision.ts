import { secondsAfter } from "@/lib/approval/machine";
import { ENTRY_VERSION, type EntryOf } from "@/lib/evidence/entries";
import { type DecisionRecord, RECORD_SCHEMA_VERSION } from "@/lib/evidence/record";
import { recordJson } from "@/lib/evidence/record-json";
import { leafHash } from "@/lib/evidence/tree";
import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import type { Verdict } from "@/lib/policy/judge";
import type { LivePolicy, UsableKey } from "../../log/configuration";
import type { Draft } from "../../log/draft";
import type { Proposal } from "./proposal";

const POLICY_ID = "countersign";

/** A record's canonical form, and the digest of that. */
export interface WrittenRecord {
  readonly text: string;
  readonly digest: string;
}

type DecisionEntry = EntryOf<"decision">;
export interface DecisionDraft extends Draft {
  readonly entry: DecisionEntry;
  readonly written: WrittenRecord;
}

export function writeRecord(record: DecisionRecord): WrittenRecord {
  const text = recordJson(record);
  // Hashing it now joins the text's pieces once, before the entry and the answer each copy it.
  return { text, digest: digestOfBytes(text) };
}

export function draftDecision(
  proposal: Proposal,
  verdict: Verdict,
  policy: LivePolicy,
  at: string,
  { owner, issuer }: Partial<UsableKey> = {},
): DecisionDraft {
  const { id, intention, request } = proposal;
  const requirement = verdict.decision === "require_approval" ? verdict.rule?.approval : undefined;
  const entry: DecisionEntry = {
    actor: `agent:${intention.agent}`,
    approval: requirement && {
      expires_at: secondsAfter(at, requirement.ttl),
      id: `apr_${id}`,
      key_issuer: issuer,
      requirement,
    },
    at,
    capability: intention.capability,
    grant_requested: request.grant || undefined,
    owner,
    record: {
      correlation: proposal.correlation,
      decision: verdict.decision,
      decision_id: `dec_${id}`,
      evaluated_at: at,
      inputs_digest: proposal.intentionHash,
      matched_rule_ids: verdict.rule ? [verdict.rule.id] : [],
      policy_decision_event_id: `evt_${id}`,
      policy_digest: policy.digest,
      policy_id: POLICY_ID,
      policy_version: String(policy.version),
      reason_codes: verdict.reasonCodes,
      schema_version: RECORD_SCHEMA_VERSION,
    },
    rule_index: verdict.ruleIndex,
    type: "decision",
    v: ENTRY_VERSION,
  };
  const attachment = `{"intention":${proposal.canonicalIntention},"reason":${JSON.stringify(verdict.reason)}}`;
  const written = writeRecord(entry.record);
  const text = entryJson(entry, written.text);
  return { entry, text, leaf: leafHash(text), attachment, claim: proposal.claim, written };
}

/** The entry's canonical form, written out as its record is. A test holds it equal to the library's. */
function entryJson(entry: DecisionEntry, recordText: string): string {
  const { actor, approval, at, capability, grant_requested, owner, rule_index, v } = entry;
  return (
    `{"actor":"${actor}",${approval ? `"approval":${canonicalJson(approval)},` : ""}"at":"${at}",` +
    `"capability":"${capability}",${grant_requested ? '"grant_requested":true,' : ""}` +
    (owner ? `"owner":${JSON.stringify(owner)},` : "") +
    `"record":${recordText},"rule_index":${rule_index},"type":"decision","v":${v}}`
  );
}
