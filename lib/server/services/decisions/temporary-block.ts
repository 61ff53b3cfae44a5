import type { DecisionRecord } from "@/lib/evidence/record";

/** Blocks that precede the rules. A rule may use the same `reason_code`, but then the record names the rule. */
const PRE_RULE_CODES: readonly unknown[] = ["frozen", "out_of_scope", "definition_changed"];

/** True for a block caused by a freeze, a scope, a changed tool or the pending limit, whatever the rules say. */
export function isTemporaryBlock({ decision, reason_codes: [code], matched_rule_ids }: DecisionRecord): boolean {
  return (
    decision === "block" &&
    (code === "too_many_pending" || (PRE_RULE_CODES.includes(code) && matched_rule_ids.length === 0))
  );
}
