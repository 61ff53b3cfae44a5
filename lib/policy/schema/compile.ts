import type { ErrorObject } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { ASSERTIONS } from "./assertions";
import { isKnownDialect, type Location, SchemaDocument } from "./document";
import { APPLIED_KEYWORDS, REFERENCE_KEYWORDS } from "./keywords";
import { compileSchemaPattern } from "./pattern";
import { mapSubschemas } from "./subschemas";

/** References can make the work exponential in the size of a schema. */
const MAX_REFERENCE_COUNT = 2_000_000;

function createLinearRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
  // Ajv tells patterns apart by their string form.
  return { test: compileSchemaPattern(pattern), toString: () => pattern };
}

/** Rewrites draft-07 tuples, and moves into `allOf` the keywords that Ajv evaluates wrongly beside others. */
function arrangeKeywords(schema: JsonObject, references: JsonObject[]): JsonObject {
  const { allOf = [], additionalItems, contains, minContains = 1, maxContains, patternProperties, ...result } = schema;
  const parts = [...references, ...(allOf as Json[])];
  if (Array.isArray(result.items)) Object.assign(result, { prefixItems: result.items, items: additionalItems });
  // Without `minItems`, an empty array gets the result of the previous one.
  if (contains !== undefined) parts.push({ minItems: minContains, contains, minContains, maxContains } as JsonObject);
  if (patternProperties && "additionalProperties" in result) result.patternProperties = patternProperties;
  else if (patternProperties) parts.push({ patternProperties });
  return parts.length > 0 ? { ...result, allOf: parts } : result;
}

/** Ajv records evaluated properties in plain objects, where `constructor` would always count as evaluated. */
function removeRecordPrototypes(code: string): string {
  // String literals hold the schema's own text, so they are matched and kept.
  return code.replace(/"(?:\\.|[^"\\])*"|\b(props\d+ (?:=|\|\|) )\{\}/g, (match, prefix?: string) =>
    prefix ? `${prefix}Object.create(null)` : match,
  );
}

/**
 * `schema` as the part of draft 2020-12 that Ajv evaluates correctly. Every reference becomes a pointer into `$defs`,
 * and the keywords in `ASSERTIONS` move under `assertions`. Annotations and `uncheckedPointers` are left out.
 */
function translateSchema(schema: JsonObject, uncheckedPointers: ReadonlySet<string>): JsonObject {
  const document = new SchemaDocument(schema);
  const indexByTarget = new Map<string, number>();
  const targets: Location[] = [];

  function translateReference(reference: Json, { resource }: Location): JsonObject {
    const target = document.resolve(String(reference), resource);
    if (!target) throw new Error("A reference is not in this schema.");
    const index = indexByTarget.getOrInsertComputed(target.pointer, () => targets.push(target) - 1);
    return { countsReference: true, $ref: `#/$defs/${index}` };
  }

  function translate(location: Location): Json {
    if (!isJsonObject(location.schema)) return uncheckedPointers.has(location.pointer) || location.schema;
    const entries = Object.entries(location.schema).filter(
      ([keyword]) => !uncheckedPointers.has(document.descend(location, [keyword]).pointer),
    );
    const kept = Object.fromEntries(entries);
    if (kept.$async || !isKnownDialect(kept.$schema)) throw new Error("$async or $schema is not supported.");
    const native = entries.filter(
      ([keyword]) => APPLIED_KEYWORDS.has(keyword) && !ASSERTIONS.has(keyword) && !REFERENCE_KEYWORDS.has(keyword),
    );
    const result = mapSubschemas(Object.fromEntries(native), (_, path) => translate(document.descend(location, path)));
    // In an array, where Ajv does not look for identifiers.
    if (entries.some(([keyword]) => ASSERTIONS.has(keyword))) result.assertions = [kept];
    const references = entries.filter(([keyword]) => REFERENCE_KEYWORDS.has(keyword));
    return arrangeKeywords(
      result,
      references.map(([, reference]) => translateReference(reference, location)),
    );
  }

  const root = translate(document.root) as JsonObject;
  const $defs: JsonObject = {};
  // Translating one target may append others.
  for (const [index, target] of targets.entries()) $defs[index] = translate(target);
  return { ...root, $defs };
}

function compileAssertions([schema]: [JsonObject]): (value: Json) => boolean {
  const assertions = [...ASSERTIONS].flatMap(([keyword, compile]) =>
    Object.hasOwn(schema, keyword) ? compile(schema[keyword]!, schema) : [],
  );
  return function validate(value) {
    for (const assertion of assertions) {
      const message = assertion(value);
      if (message === undefined) continue;
      Object.assign(validate, { errors: [{ keyword: "assertions", params: {}, message }] });
      return false;
    }
    return true;
  };
}

/** A validator that returns the last error, if any. Either function throws if the schema cannot be applied. */
export function compileSchema(
  schema: JsonObject,
  uncheckedPointers: readonly string[] = [],
): (value: Json) => ErrorObject | undefined {
  let referenceCount = 0;
  function countReference(): true {
    if (++referenceCount > MAX_REFERENCE_COUNT) throw new RangeError("Too many references were followed.");
    return true;
  }
  const validate = new Ajv2020({
    strict: false,
    logger: false,
    ownProperties: true,
    meta: false,
    validateSchema: false,
    code: {
      // The optimizer drops declarations that later code reads.
      optimize: false,
      process: removeRecordPrototypes,
      regExp: Object.assign(createLinearRegExp, { code: "createLinearRegExp" }),
    },
  })
    .addKeyword({ keyword: "assertions", before: "$ref", compile: compileAssertions })
    .addKeyword({ keyword: "countsReference", before: "$ref", errors: false, validate: countReference })
    .compile(translateSchema(schema, new Set(uncheckedPointers)));
  return (value) => {
    referenceCount = 0;
    return validate(value) ? undefined : validate.errors!.at(-1)!;
  };
}
