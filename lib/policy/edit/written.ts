// Rules and tests as a person would write them: defaults left out, a single test without its list.
import { DEFAULT_REQUIREMENT } from "@/lib/approval/requirement";
import { canonicalJson } from "@/lib/json/canonical";
import type { Json, JsonObject } from "@/lib/json/value";
import { DEFAULT_AGENT, type Condition, type Conditions, type PolicyTest } from "../policy";
import type { DraftRule } from "../source/rule-shape";

function defined(fields: Record<string, Json | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as JsonObject;
}

function unlessEmpty(fields: JsonObject): JsonObject | undefined {
  return Object.keys(fields).length > 0 ? fields : undefined;
}

/** Values are compared as text, so one that reads back the same needs no quotes. */
function unquoted(text: string): Json {
  if (text === "true" || text === "false") return text === "true";
  return /^-?\d{1,15}(\.\d+)?$/.test(text) && String(Number(text)) === text ? Number(text) : text;
}

function writtenCondition({ op, value, not, each, or_absent }: Condition): JsonObject {
  return defined({
    op,
    value: typeof value === "string" ? unquoted(value) : value?.map(unquoted),
    not,
    each,
    or_absent,
  });
}

function writtenConditions(conditions: Conditions = {}): JsonObject | undefined {
  const entries = Object.entries(conditions).map(([path, tests]) => {
    const written = tests.map(writtenCondition);
    return [path, written.length === 1 ? written[0] : written];
  });
  return unlessEmpty(Object.fromEntries(entries));
}

export function writtenRule({ id, match, effect, reason, reason_code, approval, disabled }: DraftRule): JsonObject {
  const defaults: JsonObject = DEFAULT_REQUIREMENT;
  const demands = Object.entries(approval ?? {}).filter(
    ([key, value]) => canonicalJson(value) !== canonicalJson(defaults[key] ?? null),
  );
  const { capability, agent, args, context } = match;
  return defined({
    id,
    match: defined({ capability, agent, args: writtenConditions(args), context: writtenConditions(context) }),
    effect,
    reason,
    reason_code,
    approval: unlessEmpty(Object.fromEntries(demands)),
    disabled,
  });
}

export function writtenTest({
  name,
  subject: { capability, agent, args, context },
  expect,
  rule,
}: PolicyTest): JsonObject {
  return defined({
    name,
    capability,
    agent: agent === DEFAULT_AGENT ? undefined : agent,
    args: unlessEmpty(args),
    context: unlessEmpty(defined(context ?? {})),
    expect,
    rule,
  });
}
