// A rule as the text in a form's fields, and back. The policy file's own reader judges what was entered.
import { DEFAULT_REQUIREMENT } from "@/lib/approval/requirement";
import type { Outcome } from "@/lib/contracts/outcome";
import { OPERATORS, type OperatorName } from "@/lib/policy/operators";
import type { Condition } from "@/lib/policy/policy";
import { readSource } from "@/lib/policy/source/read";
import { ruleShape, type DraftRule } from "@/lib/policy/source/rule-shape";
import { formatLine, parseLine, validateLine } from "./value-line";
import { takesList, type ValueContext } from "./value-slips";

export interface ConditionFields {
  /** Tells rows apart while they come and go. */
  key: number;
  source: "args" | "context";
  path: string;
  op: OperatorName;
  not: boolean;
  each: "" | "all" | "any";
  whenMissing: "" | "true" | "false";
  /** Lines as typed. One unless the operator takes a list. */
  values: string[];
}

export type RuleFields = Record<
  | "id"
  | "capability"
  | "agent"
  | "reason"
  | "reason_code"
  | "ttl"
  | "use_within"
  | "quorum"
  | "groups"
  | "escalate_after"
  | "escalate_to",
  string
> & { effect: Outcome; conditions: ConditionFields[] } & Record<
    "each_group" | "step_up" | "allow_requester" | "disabled",
    boolean
  >;

export function conditionFields(
  key: number,
  source: ConditionFields["source"],
  path: string,
  condition: Condition,
): ConditionFields {
  const { op, value, not = false, each = "", or_absent } = condition;
  const values = [value ?? []].flat();
  return {
    key,
    source,
    path: path && formatLine(path, {}),
    op,
    not,
    each,
    whenMissing: or_absent === undefined ? "" : `${or_absent}`,
    values: value === undefined ? [""] : values.map((one) => formatLine(one, { op, isOnlyValue: values.length === 1 })),
  };
}

export function fieldsOf({
  id = "",
  match,
  effect,
  reason = "",
  reason_code = "",
  approval,
  disabled,
}: DraftRule): RuleFields {
  const { ttl, use_within, quorum, groups, each_group, step_up, allow_requester, escalate } =
    approval ?? DEFAULT_REQUIREMENT;
  const conditions = (["args", "context"] as const)
    .flatMap((source) =>
      Object.entries(match[source] ?? {}).flatMap(([path, tests]) => tests.map((test) => ({ source, path, test }))),
    )
    .map(({ source, path, test }, key) => conditionFields(key, source, path, test));
  const demands = {
    ttl: `${ttl}`,
    use_within: `${use_within}`,
    quorum: `${quorum}`,
    groups: groups.join(", "),
    each_group,
    step_up: !!step_up,
    allow_requester: !!allow_requester,
    escalate_after: `${escalate?.after ?? ""}`,
    escalate_to: escalate?.to ?? "",
  };
  return {
    id,
    capability: match.capability,
    agent: match.agent ?? "",
    effect,
    reason,
    reason_code,
    ...demands,
    conditions,
    disabled: !!disabled,
  };
}

const given = (text: string): string | undefined => text.trim() || undefined;

function linesOf({ op, values }: ConditionFields): string[] {
  if (!OPERATORS[op].operand) return [];
  return takesList(op) ? values.filter(given) : values;
}

export function getValueContext(condition: ConditionFields): ValueContext {
  return { op: condition.op, isOnlyValue: linesOf(condition).length === 1 };
}

function validateCondition(condition: ConditionFields, index: number): string[] {
  const context = getValueContext(condition);
  const errors = [validateLine(condition.path, {}), ...linesOf(condition).map((line) => validateLine(line, context))];
  return errors.flatMap((error) => (error ? `Condition ${index + 1}: ${error}` : []));
}

function writtenConditions(conditions: ConditionFields[], from: ConditionFields["source"]): object {
  const byPath = new Map<string, object[]>();
  for (const condition of conditions) {
    const { source, op, not, each, whenMissing } = condition;
    if (source !== from) continue;
    const path = parseLine(condition.path);
    const values = linesOf(condition).map(parseLine);
    const value = takesList(op) ? values : values[0];
    const test = { op, value, not, each: given(each), or_absent: whenMissing ? whenMissing === "true" : undefined };
    byPath.set(path, [...(byPath.get(path) ?? []), test]);
  }
  return Object.fromEntries(byPath);
}

export function readFields(
  fields: RuleFields,
): { rule: DraftRule; faults?: undefined } | { rule?: undefined; faults: string[] } {
  const { effect, conditions, each_group, step_up, allow_requester, disabled } = fields;
  const escalate = { after: given(fields.escalate_after), to: given(fields.escalate_to) };
  const groups = fields.groups.split(/[\s,]+/).filter(Boolean);
  const approval = {
    ttl: given(fields.ttl),
    use_within: given(fields.use_within),
    quorum: given(fields.quorum),
    groups,
    each_group,
    step_up,
    allow_requester,
    escalate: (escalate.after ?? escalate.to) && escalate,
  };
  const written = {
    id: given(fields.id),
    match: {
      capability: fields.capability.trim(),
      agent: given(fields.agent),
      args: writtenConditions(conditions, "args"),
      context: writtenConditions(conditions, "context"),
    },
    effect,
    reason: fields.reason,
    reason_code: given(fields.reason_code),
    approval: effect === "require_approval" ? approval : undefined,
    disabled,
  };
  const read = readSource(JSON.stringify(written), ruleShape, "This rule");
  const faults = conditions.flatMap(validateCondition);
  if (!read.ok) faults.push(...read.errors.map(({ message }) => message));
  return read.ok && faults.length === 0 ? { rule: read.value } : { faults };
}
