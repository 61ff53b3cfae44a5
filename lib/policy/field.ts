import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import type { Condition, Match, Subject } from "./policy";

export const SCOPE_SUFFIX = "__scope";

/** What a path gives when it runs into a list or a scalar. */
export const NOT_AN_OBJECT = Symbol("not an object");
/** `undefined` is absent, which `null` counts as. */
export type Found = NonNullable<Json> | undefined | typeof NOT_AN_OBJECT;

/** The place that a rule's conditions look at. */
export interface Field {
  source: "args" | "context";
  /** As written in the rule. */
  path: string;
  keys: string[];
  /** Whether the conditions test the scope of the address found there. */
  scoped: boolean;
}

export type FieldCondition = { field: Field; condition: Condition };

/** Dots separate keys; `\.` and `\[` are those characters within a key. */
export function parseField(source: Field["source"], path: string): Field {
  const scoped = path.endsWith(SCOPE_SUFFIX);
  const keys = (scoped ? path.slice(0, -SCOPE_SUFFIX.length) : path).split(/(?<!\\)\./);
  return { source, path, keys: keys.map((key) => key.replace(/\\([.[])/g, "$1")), scoped };
}

export function fieldName({ source, path }: Field): string {
  return source === "args" ? path : `context.${path}`;
}

/** Sorted by path, so that nothing depends on the order in which a file or its stored form lists them. */
export function conditionsOf(match: Match): FieldCondition[] {
  return (["args", "context"] as const).flatMap((source) =>
    Object.entries(match[source] ?? {})
      .sort(([left], [right]) => (left < right ? -1 : 1))
      .flatMap(([path, conditions]) => {
        const field = parseField(source, path);
        return conditions.map((condition) => ({ field, condition }));
      }),
  );
}

export function readField({ source, keys }: Field, subject: Subject): Found {
  let value = (source === "args" ? subject.args : subject.context) as Json | undefined;
  for (const key of keys) {
    if (value === undefined || value === null) return undefined;
    if (!isJsonObject(value)) return NOT_AN_OBJECT;
    const parent: JsonObject = value;
    value = parent[key];
    if (value !== undefined && !Object.hasOwn(parent, key)) return undefined;
  }
  return value ?? undefined;
}
