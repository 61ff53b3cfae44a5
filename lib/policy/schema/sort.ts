import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { mapSubschemas, mapValues } from "./subschemas";

function sortItems(value: Json): Json {
  if (!Array.isArray(value)) return value;
  const keyed = value.map((item) => ({ item, key: canonicalJson(item) }));
  return keyed
    .sort((left, right) => Number(left.key > right.key) - Number(left.key < right.key))
    .map(({ item }) => item);
}

/** A copy of `schema` in which every array that stands for a set is sorted. Data, as in `const`, keeps its order. */
export function sortSchemaSets(schema: JsonObject): JsonObject {
  const sorted = mapSubschemas(schema, (subschema) =>
    isJsonObject(subschema) ? sortSchemaSets(subschema) : subschema,
  );
  return mapValues(sorted, (value, keyword) => {
    if (keyword === "required" || keyword === "enum" || keyword === "type") return sortItems(value);
    const hasNameSets = keyword === "dependentRequired" || keyword === "dependencies";
    return hasNameSets && isJsonObject(value) ? mapValues(value, sortItems) : value;
  });
}
