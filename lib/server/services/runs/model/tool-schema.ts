// The schema that a model is shown. It decides nothing: the catalog's own is applied to the real values.
import { unescape } from "node:querystring";
import { unescapePointerToken } from "@/lib/json/pointer";
import { isJsonObject, type Json, type JsonObject, member } from "@/lib/json/value";
import type { Capability } from "@/lib/policy/catalog";

/** A token need not meet these, and an endpoint that enforces them could not write one. They become a hint. */
const SHAPES_OF_TEXT = ["format", "pattern", "minLength", "maxLength"];
/** Loosening a condition or a negation would make it stricter. */
const DROPPED = ["$schema", "not", "if", "then", "else", "propertyNames", "maxContains"];
const HOLDS_SCHEMAS = ["items", "prefixItems", "additionalItems", "additionalProperties", "contains", "allOf", "anyOf"];
const NAMES_SCHEMAS = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
/** Providers refuse these at the top of a schema. */
const REFUSED_AT_TOP = ["allOf", "anyOf", "enum", "const", "$ref"];

function loosenSchema(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(loosenSchema);
  if (!isJsonObject(schema)) return schema;
  const hints: string[] = [];
  const kept = Object.entries(schema).flatMap(([key, value]): [string, Json][] => {
    if (SHAPES_OF_TEXT.includes(key)) hints.push(`${key} ${String(value)}`);
    if (SHAPES_OF_TEXT.includes(key) || DROPPED.includes(key)) return [];
    // Branches that differed only in format now overlap.
    if (key === "oneOf") return [["anyOf", loosenSchema(value)]];
    if (NAMES_SCHEMAS.includes(key) && isJsonObject(value)) {
      return [[key, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, loosenSchema(inner)]))]];
    }
    return [[key, HOLDS_SCHEMAS.includes(key) ? loosenSchema(value) : value]];
  });
  if (hints.length > 0) {
    const hint = `A value with ${hints.join(", ")}, or a token that stands for one.`;
    kept.push(["description", typeof schema.description === "string" ? `${schema.description} ${hint}` : hint]);
  }
  return addItems(Object.fromEntries(kept));
}

/** Providers refuse an array unless `items` is one schema object, so a draft-07 tuple becomes a choice. */
function addItems(schema: JsonObject): JsonObject {
  const { type, items } = schema;
  if (isJsonObject(items) || !(Array.isArray(items) || [type].flat().includes("array"))) return schema;
  const isClosedTuple = Array.isArray(items) && items.length > 0 && schema.additionalItems === false;
  return { ...schema, items: isClosedTuple ? { anyOf: items } : {} };
}

interface Arguments {
  properties: Map<string, Json>;
  required: string[];
}

const toArray = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** `reference` is a JSON Pointer in a URI fragment. */
function resolveReference(root: Json, reference: string): Json | undefined {
  const keys = unescape(reference).split("/").slice(1);
  return keys.reduce<Json | undefined>((parent, key) => {
    if (Array.isArray(parent)) return parent[Number(key)];
    return isJsonObject(parent) ? member(parent, unescapePointerToken(key)) : undefined;
  }, root);
}

/** A `$ref` into a keyword that was merged, renamed or dropped gets a copy of its target from `original`, in `$defs`. */
function repairReferences(schema: JsonObject, original: Json): JsonObject {
  const nameByReference = new Map<string, string>();
  const rewrite = (part: Json): Json =>
    JSON.parse(JSON.stringify(part), (key, value: unknown) => {
      if (key !== "$ref" || typeof value !== "string" || !value.startsWith("#/")) return value;
      if (resolveReference(schema, value) !== undefined) return value;
      return `#/$defs/${nameByReference.getOrInsert(value, `moved_reference_${nameByReference.size}`)}`;
    });
  const repaired = rewrite(schema) as JsonObject;
  const copies: [string, Json][] = [];
  // This also visits the references that `rewrite` adds meanwhile.
  for (const [reference, name] of nameByReference) {
    copies.push([name, rewrite(loosenSchema(resolveReference(original, reference) ?? {}))]);
  }
  if (copies.length === 0) return schema;
  return { ...repaired, $defs: { ...(repaired.$defs as JsonObject), ...Object.fromEntries(copies) } };
}

/** The arguments of `schema`, of its branches, and of what its `$ref` names in `root`. Each `$ref` is read once. */
function collectArguments(schema: Json | undefined, root: JsonObject, byReference: Map<string, Arguments>): Arguments {
  const own: Arguments = { properties: new Map(), required: [] };
  if (!isJsonObject(schema)) return own;
  const collect = (branch: Json | undefined): Arguments => collectArguments(branch, root, byReference);
  const conjuncts = toArray(schema.allOf).map(collect);
  const { $ref } = schema;
  if (typeof $ref === "string" && $ref.startsWith("#/")) {
    if (!byReference.has($ref)) byReference.set($ref, collectReferenced($ref));
    conjuncts.push(byReference.get($ref)!);
  }
  function collectReferenced(reference: string): Arguments {
    // The empty entry ends a cycle.
    byReference.set(reference, own);
    return collect(resolveReference(root, reference));
  }

  const alternatives = toArray(schema.anyOf).map(collect);
  const choices = Map.groupBy(
    alternatives.flatMap(({ properties }) => [...properties]),
    ([name]) => name,
  );
  const properties = new Map<string, Json>();
  for (const [name, entries] of choices) {
    const distinct = [...new Map(entries.map(([, choice]) => [JSON.stringify(choice), choice])).values()];
    properties.set(name, distinct.length === 1 ? distinct[0]! : { anyOf: distinct });
  }
  const declared = isJsonObject(schema.properties) ? Object.entries(schema.properties) : [];
  for (const [name, property] of [...conjuncts.flatMap((each) => [...each.properties]), ...declared]) {
    properties.set(name, property);
  }
  const required = new Set([
    ...(toArray(schema.required) as string[]),
    ...conjuncts.flatMap((each) => each.required),
    ...(alternatives[0]?.required.filter((name) => alternatives.every((each) => each.required.includes(name))) ?? []),
  ]);
  return { properties, required: [...required] };
}

export function toolSchema({ schema = {}, required_args }: Capability): JsonObject {
  const root = loosenSchema(schema) as JsonObject;
  const { properties, required } = collectArguments(root, root, new Map());
  const requiredNames = [...new Set([...required, ...required_args])];
  const { required: _required, ...rest } = Object.fromEntries(
    Object.entries(root).filter(([key]) => !REFUSED_AT_TOP.includes(key)),
  );
  const flattened = {
    ...rest,
    type: "object",
    properties: Object.fromEntries([...requiredNames.map((name) => [name, {}]), ...properties]),
    ...(requiredNames.length > 0 && { required: requiredNames }),
  };
  return repairReferences(flattened, schema);
}
