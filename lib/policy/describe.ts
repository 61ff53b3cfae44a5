import type { Requirement } from "@/lib/approval/requirement";
import type { Outcome } from "@/lib/contracts/outcome";
import { conditionsOf, fieldName, SCOPE_SUFFIX, type FieldCondition } from "./field";
import { isLiteral } from "./glob";
import { OPERATORS } from "./operators";
import type { Rule } from "./policy";
import { counted, series } from "./text";

const VERBS: Record<Outcome, string> = {
  allow: "Allow",
  warn: "Allow, with a warning,",
  require_approval: "Require approval for",
  block: "Block",
};

export function describeCondition({ field, condition: { op, value, not, each, or_absent } }: FieldCondition): string {
  const operator = OPERATORS[op];
  const name = field.scoped ? fieldName(field).slice(0, -SCOPE_SUFFIX.length) : fieldName(field);
  const item = each ? `${each === "all" ? "every" : "some"} item of ${name}` : name;
  const words = [
    field.scoped ? `the scope of ${item}` : item,
    not ? operator.invertedLabel : operator.label,
    operator.words(value),
  ];
  return `${words.join(" ").trim()}${or_absent ? ` (or ${name} is absent)` : ""}`;
}

function describeApprovers({ quorum, groups, each_group }: Requirement): string {
  if (quorum === 1 && groups.length === 0) return "";
  const people = counted(Math.max(quorum, each_group ? groups.length : 0), "person", "people");
  const from = each_group ? `, with one from each of ${series(groups, "and")}` : ` from ${series(groups, "or")}`;
  return `, by ${people}${groups.length > 0 ? from : ""}`;
}

function describeApproval(approval: Requirement): string {
  const { step_up, allow_requester, escalate } = approval;
  const requester = allow_requester ? ", which the agent's owner may give" : "";
  const escalation = escalate ? `, escalating to ${escalate.to} after ${counted(escalate.after, "second")}` : "";
  return `${describeApprovers(approval)}${requester}${step_up ? ", signed with a passkey" : ""}${escalation}`;
}

/** A rule as one plain sentence. */
export function describeRule({ match, effect, approval }: Omit<Rule, "id">): string {
  const { capability, agent } = match;
  const what =
    capability === "*" ? "any capability" : isLiteral(capability) ? capability : `anything matching ${capability}`;
  const who = agent === undefined ? "" : ` from ${isLiteral(agent) ? "the agent" : "agents matching"} ${agent}`;
  const tests = conditionsOf(match).map(describeCondition).join(" and ");
  return `${VERBS[effect]} ${what}${who}${tests && ` when ${tests}`}${approval ? describeApproval(approval) : ""}.`;
}
