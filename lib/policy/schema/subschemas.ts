import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";

/** The value of each is a schema or an array of schemas. */
export const SCHEMA_KEYWORDS = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
  ...["prefixItems", "items", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
]);
/** The value of each is an object whose members are schemas. */
export const SCHEMA_MAP_KEYWORDS = new Set(["properties", "patternProperties", "dependentSchemas", "dependencies"]);
export const DEFINITION_KEYWORDS = new Set(["$defs", "definitions"]);

export function mapValues(object: JsonObject, transform: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, transform(value, key)]));
}

/** A copy of `schema` with `transform` applied to each value that stands where a subschema belongs. */
export function mapSubschemas(schema: JsonObject, transform: (subschema: Json, path: string[]) => Json): JsonObject {
  return mapValues(schema, (value, keyword) => {
    if ((SCHEMA_MAP_KEYWORDS.has(keyword) || DEFINITION_KEYWORDS.has(keyword)) && isJsonObject(value)) {
      return mapValues(value, (item, name) =>
        keyword === "dependencies" && Array.isArray(item) ? item : transform(item, [keyword, name]),
      );
    }
    if (!SCHEMA_KEYWORDS.has(keyword)) return value;
    if (!Array.isArray(value)) return transform(value, [keyword]);
    return value.map((item, index) => transform(item, [keyword, String(index)]));
  });
}
