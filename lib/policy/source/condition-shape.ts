import type { JsonObject } from "@/lib/json/value";
import { SCOPE_SAMPLES } from "../address";
import { parseField, SCOPE_SUFFIX, type Field } from "../field";
import { MAX_PATTERN_LENGTH } from "../limits";
import { OPERATOR_NAMES, OPERATORS, type OperatorName } from "../operators";
import { CONTEXT_KEYS, type Condition, type Conditions } from "../policy";
import { quoted, series, suggestion } from "../text";
import { child, fields, listOf, mapOf } from "./collections";
import { described, flag, isEmpty, oneOf, refine, type Shape } from "./shapes";
import type { Report, SourceNode } from "./tree";

const written = fields(
  { op: oneOf(OPERATOR_NAMES) },
  {
    value: { schema: {}, read: () => true },
    not: described("Inverts the test. A missing argument still does not match.", flag),
    each: described("Applies the test to the items of a list.", oneOf(["all", "any"])),
    or_absent: described("Whether a missing argument matches too.", flag),
  },
);

const operandSchemas = OPERATOR_NAMES.map((name): JsonObject => {
  const { operand } = OPERATORS[name];
  return {
    if: { properties: { op: { const: name } } },
    then: operand
      ? { required: ["value"], properties: { value: operand.schema } }
      : { properties: { value: { type: "null" }, not: { const: false } } },
  };
});

export const CONDITION_SCHEMA: JsonObject = { ...written.schema, allOf: operandSchemas };

/** The operators whose values can hold a space and a "#". */
const FREE_TEXT_OPERATORS = new Set<OperatorName>(["eq", "ne", "in", "nin", "glob", "regex", "path_under"]);

/** YAML reads `Team #1` as `Team`, which would switch a restriction off. */
function reportTruncatedValues(operand: SourceNode, report: Report): void {
  for (const node of operand.kind === "list" ? operand.items : [operand]) {
    if (node.kind !== "scalar" || node.suffix === undefined) continue;
    const whole = quoted(node.typed + node.suffix);
    report(
      node.at,
      `"#" starts a comment, so this value is only ${quoted(node.typed)}. Put it in quotes: ${whole}, or ${quoted(node.typed)} if the rest is a comment.`,
    );
  }
}

const condition: Shape<Condition> = {
  schema: { $ref: "#/$defs/condition" },
  read(node, report, label) {
    const read = written.read(node, report, label);
    if (!read) return undefined;
    const { op, not, each, or_absent } = read;
    const { operand } = OPERATORS[op];
    const given = child(node, "value");
    const modifiers = { ...(not && { not }), ...(each && { each }), ...(or_absent !== undefined && { or_absent }) };
    if (!operand) {
      if (given && !isEmpty(given)) return report(given.at, `"${op}" takes no value.`);
      return not
        ? report(node.at, `"${op}" cannot be inverted: use "present" or "absent" alone.`)
        : { op, ...modifiers };
    }
    if (!given || isEmpty(given))
      return report(node.at, `"${op}" needs a value. Quote one that starts with "#". To test for null, use "absent".`);
    if (FREE_TEXT_OPERATORS.has(op)) reportTruncatedValues(given, report);
    const value = operand.read(given, report, `"value" for "${op}"`);
    return value === undefined ? undefined : { op, value, ...modifiers };
  },
};

const several = listOf(condition, { least: 1, noun: "test" });
const oneOrSeveral: Shape<Condition[]> = {
  schema: { anyOf: [condition.schema, several.schema] },
  read(node, report, label) {
    if (node.kind === "list") return several.read(node, report, label);
    const one = condition.read(node, report, `The test of ${label}`);
    return one && [one];
  },
};

function pathFault(source: Field["source"], path: string): string | undefined {
  if (path.length > MAX_PATTERN_LENGTH) return `A path is at most ${MAX_PATTERN_LENGTH} characters long.`;
  const { keys } = parseField(source, path);
  if (source === "context" && !CONTEXT_KEYS.some((key) => key === keys.join("."))) {
    return `The context holds ${series(CONTEXT_KEYS, "and")}, not ${quoted(path)}.${suggestion(path, CONTEXT_KEYS)}`;
  }
  // Read as a key's name, it would never match, and so switch a restriction off.
  if (/(?<!\\)\[(\d+|\*)\]/.test(path)) {
    return `The path ${quoted(path)} cannot pick from a list. Test its items with "each", or write a bracket within a name as \\[ instead.`;
  }
  if (keys.includes("")) return `The path ${quoted(path)} has an empty part. Write a dot within a name as \\. instead.`;
  return keys.some((key) => key.endsWith(SCOPE_SUFFIX)) ? `${SCOPE_SUFFIX} can only end a path.` : undefined;
}

/** A misspelt scope would never match, and so switch a restriction off. */
function scopeFault([path, conditions]: [string, Condition[]]): string | undefined {
  if (!path.endsWith(SCOPE_SUFFIX)) return undefined;
  const scopes = Object.keys(SCOPE_SAMPLES);
  const listed = conditions.flatMap(({ op, value = [] }) => (OPERATORS[op].kind === "text" ? value : []));
  const unknown = listed.find((text) => !scopes.includes(text));
  if (unknown === undefined) return undefined;
  return `compares ${quoted(path)} with ${quoted(unknown)}, but a scope is ${series(scopes, "or")}`;
}

export function conditionsShape(source: Field["source"]): Shape<Conditions> {
  return refine(
    mapOf(oneOrSeveral, (path) => pathFault(source, path)),
    (conditions, refuse) => {
      const fault = Object.entries(conditions).map(scopeFault).find(Boolean);
      return fault ? refuse(fault) : conditions;
    },
  );
}
