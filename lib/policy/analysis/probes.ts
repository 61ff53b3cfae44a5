import { isJsonObject, member, type Json, type JsonObject } from "@/lib/json/value";
import type { Capability } from "../catalog";
import type { CompiledRule, Test } from "../compile-rule";
import { compileCondition } from "../condition";
import type { Field, Found } from "../field";
import { isLiteral } from "../glob";
import { DEFAULT_AGENT, type Condition, type Subject } from "../policy";
import { partsOf, propertySchema, refusesNull, requiredKeys } from "./schema";

/** A test and the slot that it reads. The agent and the capability are slots too, so that all are reasoned about alike. */
export type Probe = Test & { slot: string };
export type Assignment = Map<string, { field: Field; found: Found }>;

const NAME_FIELD: Field = { source: "args", path: "", keys: [], scoped: false };

/** The `subject` with which to run a probe on a candidate value. Operators read only its capability and context. */
export function createStubSubject(capability: string): Subject {
  return { agent: DEFAULT_AGENT, capability, args: {} };
}

export function probeOn({ slot, field }: Pick<Probe, "slot" | "field">, condition: Condition): Probe {
  return { slot, field, condition, test: compileCondition({ field, condition }) };
}

export function nameProbe(slot: "agent" | "capability", glob: string): Probe {
  return probeOn({ slot, field: NAME_FIELD }, { op: isLiteral(glob) ? "eq" : "glob", value: glob });
}

export function isName({ field }: { field: Field }): boolean {
  return field === NAME_FIELD;
}

const probes = new WeakMap<CompiledRule, Probe[]>();

/** The capability's probe comes first. */
export function probesOf(compiled: CompiledRule): Probe[] {
  const { capability, agent } = compiled.rule.match;
  const made = probes.get(compiled) ?? [
    nameProbe("capability", capability),
    ...(agent === undefined ? [] : [nameProbe("agent", agent)]),
    ...compiled.tests.map((test) => ({ ...test, slot: [test.field.source, ...test.field.keys, ""].join("\0") })),
  ];
  probes.set(compiled, made);
  return made;
}

/** Whether validation refuses every request in which the field is missing or null. */
export function isRequired(field: Field, capability: Capability | undefined): boolean {
  if (isName({ field })) return true;
  if (!capability || field.source !== "args") return false;
  const root = capability.schema;
  let parts = partsOf([root], root);
  return field.keys.every((key, depth) => {
    const isListed = requiredKeys(parts).includes(key);
    parts = partsOf(
      parts.map((part) => propertySchema(part, key)),
      root,
    );
    return (isListed && refusesNull(parts, root)) || (depth === 0 && capability.required_args.includes(key));
  });
}

function filler(schema: Json | undefined): Json {
  if (!isJsonObject(schema)) return "x";
  if (Array.isArray(schema.enum)) return schema.enum[0] ?? "x";
  if (schema.type === "number" || schema.type === "integer") return schema.minimum ?? 1;
  return member({ boolean: true, array: [], object: {} }, String(schema.type)) ?? "x";
}

function withValue(parent: Json | undefined, [key, ...rest]: string[], found: Found): Json | undefined {
  if (key === undefined) {
    // A key that a schema requires is left out by making it null.
    const isFiller = parent !== undefined && !(isJsonObject(parent) && Object.keys(parent).length > 0);
    return typeof found === "symbol" ? parent : (found ?? (isFiller ? null : parent));
  }
  if (found === undefined && parent === undefined) return undefined;
  if (typeof found === "symbol" && rest.length === 0) return "x";
  const object = isJsonObject(parent) ? parent : {};
  const value = withValue(member(object, key), rest, found);
  return value === undefined ? object : { ...object, [key]: value };
}

/** A request with these values and with whatever else the capability requires. */
export function subjectOf(assignment: Assignment, capability: Capability | undefined): Subject {
  const required = [
    ...(capability?.required_args ?? []),
    ...requiredKeys(partsOf([capability?.schema], capability?.schema)),
  ];
  const parts: Record<Field["source"], Json | undefined> = {
    args: Object.fromEntries(required.map((key) => [key, filler(propertySchema(capability?.schema, key))])),
    context: undefined,
  };
  for (const { field, found } of assignment.values()) {
    if (!isName({ field })) parts[field.source] = withValue(parts[field.source], field.keys, found);
  }
  return {
    agent: String(assignment.get("agent")?.found ?? "agent"),
    capability: String(assignment.get("capability")?.found),
    args: parts.args as JsonObject,
    ...(parts.context !== undefined && { context: parts.context as Subject["context"] }),
  };
}
