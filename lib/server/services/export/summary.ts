import { policyCitedBy } from "@/lib/evidence/citations";
import type { OpenedLine } from "@/lib/evidence/snapshot";
import { searchRow } from "../../log/search-row";

export const SUMMARY_FIELDS = [
  "index",
  "time",
  "type",
  "actor",
  "agent",
  "person",
  "capability",
  "result",
  "rule",
  "reason_codes",
  "policy_version",
  "decision_id",
  "approval_id",
  "correlation_id",
  "trace_id",
  "intention_hash",
] as const;

export type Summary = Record<(typeof SUMMARY_FIELDS)[number], string | undefined>;

/** The facts that entries of different types share, under one set of names. */
export function summarize({ index, entry }: OpenedLine): Summary {
  const { agent, person, capability, outcome, rule_id, trace_id } = searchRow(index, entry);
  const decision = entry.type === "decision" ? entry : undefined;
  const field = (name: string): string | undefined => {
    const value = (entry as Record<string, unknown>)[name];
    return typeof value === "string" ? value : undefined;
  };
  return {
    index: String(index),
    time: entry.at,
    type: entry.type,
    actor: entry.actor,
    agent,
    person,
    capability,
    result: outcome ?? field("code") ?? field("verdict") ?? field("status") ?? field("cause"),
    rule: rule_id,
    reason_codes: decision?.record.reason_codes.join(" "),
    policy_version: policyCitedBy(entry)?.version,
    decision_id: decision?.record.decision_id ?? field("decision_id"),
    approval_id: decision?.approval?.id ?? field("approval_id"),
    correlation_id: decision?.record.correlation.correlation_id,
    trace_id,
    intention_hash: decision?.record.inputs_digest ?? field("intention_hash"),
  };
}
