import type { z } from "zod";
import { parseLargeInteger } from "@/lib/json/large-integers";
import type { Json, JsonObject } from "@/lib/json/value";
import { counted, quoted, series, suggestion } from "../text";
import type { Report, SourceNode } from "./tree";

/**
 * One part of a file format: how to read it, and the JSON Schema that tells editors the same. Shapes work on source
 * nodes rather than values because `1.10` must not become `1.1`, and a key named `__proto__` must not be lost.
 */
export interface Shape<Value> {
  schema: JsonObject;
  /** Gives `undefined` only after a fault has been reported. `label` names the part in messages. */
  read(node: SourceNode, report: Report, label: string): Value | undefined;
}

export function mismatch(node: SourceNode, report: Report, label: string, wanted: string): undefined {
  if (node.kind === "broken") return;
  if (isEmpty(node)) return report(node.at, `${label} is empty: it must be ${wanted}. Check the indentation below it.`);
  const found = node.kind === "scalar" ? quoted(node.typed) : node.kind === "list" ? "a list" : "a mapping";
  return report(node.at, `${label} must be ${wanted}, not ${found}.`);
}

export function isEmpty(node: SourceNode): boolean {
  return node.kind === "scalar" && node.value === null;
}

/** A further check or a normalisation. `refuse` takes the end of a sentence that starts with the label. */
export function refine<From, To>(
  shape: Shape<From>,
  step: (value: From, refuse: (fault: string) => undefined, node: SourceNode) => To | undefined,
  schema: JsonObject = {},
): Shape<To> {
  return {
    schema: { ...shape.schema, ...schema },
    read(node, report, label) {
      const value = shape.read(node, report, label);
      return value === undefined ? undefined : step(value, (fault) => report(node.at, `${label} ${fault}.`), node);
    },
  };
}

export function described<Value>(description: string, shape: Shape<Value>): Shape<Value> {
  return { ...shape, schema: { description, ...shape.schema } };
}

/** Any scalar, as it was typed. */
export const text: Shape<string> = {
  schema: { type: ["string", "number", "boolean"] },
  read(node, report, label) {
    if (node.kind !== "scalar" || node.value === null) return mismatch(node, report, label, "a single value");
    if (!node.isCurled) return node.typed;
    return report(node.at, `${label} is in curly quotes, which would be part of it. Type straight quotes instead.`);
  },
};

export function textUpTo(length: number): Shape<string> {
  return refine(text, (value, refuse) => {
    if (value === "") return refuse("is empty");
    return value.length > length ? refuse(`is longer than ${counted(length, "character")}`) : value;
  });
}

/** Free text, which may be left blank. */
export function prose(length: number): Shape<string> {
  const limited = textUpTo(length);
  return {
    schema: { type: ["string", "null"], maxLength: length },
    read(node, report, label) {
      if (node.kind !== "scalar") return limited.read(node, report, label);
      return isEmpty(node) || node.typed === ""
        ? ""
        : limited.read({ ...node, isCurled: false }, report, label)?.trim();
    },
  };
}

/** Text that one of the wire contracts accepts. */
export function textLike(contract: z.ZodType<string>): Shape<string> {
  return refine(text, (value, refuse) => {
    const result = contract.safeParse(value);
    return result.success ? result.data : refuse(result.error.issues.map(({ message }) => message).join(" and "));
  });
}

export const flag: Shape<boolean> = {
  schema: { type: "boolean" },
  read: (node, report, label) =>
    node.kind === "scalar" && typeof node.value === "boolean"
      ? node.value
      : mismatch(node, report, label, "true or false"),
};

export function wholeNumber(maximum: number, unit: string): Shape<number> {
  const wanted = `a whole number of ${unit} from 1 to ${maximum}`;
  return {
    schema: { type: "integer", minimum: 1, maximum },
    read: (node, report, label) =>
      node.kind === "scalar" && /^[1-9]\d*(\.0+)?$/.test(node.typed) && Number(node.typed) <= maximum
        ? Number(node.typed)
        : mismatch(node, report, label, wanted),
  };
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): Shape<Choice> {
  const listed = series(choices, "or", Infinity);
  return {
    schema: { enum: [...choices] },
    read(node, report, label) {
      if (node.kind !== "scalar" || isEmpty(node)) return mismatch(node, report, label, listed);
      return (
        choices.find((choice) => choice === node.typed) ??
        report(node.at, `${label} must be ${listed}, not ${quoted(node.typed)}.${suggestion(node.typed, choices)}`)
      );
    },
  };
}

/** Any JSON value whose numbers can be hashed faithfully. With `keepsLargeIntegers`, a large integer is a `bigint`. */
function readJson(node: SourceNode, report: Report, keepsLargeIntegers: boolean): Json {
  const readChild = (child: SourceNode): Json => readJson(child, report, keepsLargeIntegers);
  if (node.kind === "broken") return null;
  if (node.kind === "list") return node.items.map(readChild);
  if (node.kind === "map") return Object.fromEntries([...node.entries].map(([key, one]) => [key, readChild(one.node)]));
  if (typeof node.value !== "number") return node.value;
  if (!Number.isFinite(node.value) || /^[+-]?0\d/.test(node.typed))
    return report(node.at, `${node.typed} is not a JSON number. If it is text, quote this value.`) ?? null;
  return (keepsLargeIntegers ? parseLargeInteger(node.typed) : undefined) ?? node.value;
}

function createJsonObjectShape({ keepsLargeIntegers }: { keepsLargeIntegers: boolean }): Shape<JsonObject> {
  return {
    schema: { type: "object" },
    read: (node, report, label) =>
      node.kind === "map"
        ? (readJson(node, report, keepsLargeIntegers) as JsonObject)
        : mismatch(node, report, label, "a mapping"),
  };
}

export const jsonObject = createJsonObjectShape({ keepsLargeIntegers: false });
/** For a request's arguments, which may hold a 64-bit id. */
export const exactJsonObject = createJsonObjectShape({ keepsLargeIntegers: true });
