import type { DecisionRecord } from "./record";

function member(name: string, value: string | undefined): string {
  return value === undefined ? "" : `,"${name}":"${value}"`;
}

function list(items: readonly string[]): string {
  return items.length === 0 ? "[]" : `["${items.length === 1 ? items[0] : items.join('","')}"]`;
}

/**
 * The RFC 8785 form of a record that fits `recordSchema`, whose values never need escaping. A general serialiser
 * takes several times as long, on every decision. A property test holds the two equal.
 */
export function recordJson(record: DecisionRecord): string {
  const { correlation_id, execution_id, parent_event_id, span_id, trace_id } = record.correlation;
  const links = member("parent_event_id", parent_event_id) + member("span_id", span_id) + member("trace_id", trace_id);
  return (
    `{"correlation":{"correlation_id":"${correlation_id}","execution_id":"${execution_id}"${links}},` +
    `"decision":"${record.decision}","decision_id":"${record.decision_id}","evaluated_at":"${record.evaluated_at}",` +
    `"inputs_digest":"${record.inputs_digest}","matched_rule_ids":${list(record.matched_rule_ids)},` +
    `"policy_decision_event_id":"${record.policy_decision_event_id}","policy_digest":"${record.policy_digest}",` +
    `"policy_id":"${record.policy_id}","policy_version":"${record.policy_version}",` +
    `"reason_codes":${list(record.reason_codes)},"schema_version":"${record.schema_version}"}`
  );
}
