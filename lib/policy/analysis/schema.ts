// What a capability's JSON Schema is known to demand. Whatever is not understood here demands nothing.
import { isJsonObject, member, type Json, type JsonObject } from "@/lib/json/value";

const MAX_PARTS = 100;

function listed(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

function referred({ $ref }: JsonObject, root: Json | undefined): Json | undefined {
  if (typeof $ref !== "string" || !$ref.startsWith("#/")) return undefined;
  const keys = $ref.split("/").slice(1);
  return keys.reduce((parent, key) => (isJsonObject(parent) ? member(parent, key) : undefined), root);
}

/** These schemas and all that they bring in through `$ref` and `allOf`: a value must fit every one. */
export function partsOf(schemas: (Json | undefined)[], root: Json | undefined): JsonObject[] {
  const parts = new Set(schemas.filter(isJsonObject));
  for (const part of parts) {
    if (parts.size > MAX_PARTS) break;
    for (const more of [referred(part, root), ...listed(part.allOf)]) if (isJsonObject(more)) parts.add(more);
  }
  return [...parts];
}

export function propertySchema(schema: Json | undefined, key: string): Json | undefined {
  return isJsonObject(schema) && isJsonObject(schema.properties) ? member(schema.properties, key) : undefined;
}

export function requiredKeys(parts: JsonObject[]): string[] {
  return parts.flatMap(({ required }) => listed(required).map(String));
}

function namesNoNull({ type, nullable, enum: choices, const: only }: JsonObject): boolean {
  if (type !== undefined && ![type].flat().includes("null") && !nullable) return true;
  return (Array.isArray(choices) && !choices.includes(null)) || (only !== undefined && only !== null);
}

export function refusesNull(parts: JsonObject[], root: Json | undefined): boolean {
  const allRefuse = (branches: Json | undefined): boolean =>
    Array.isArray(branches) && branches.every((branch) => partsOf([branch], root).some(namesNoNull));
  return parts.some((part) => namesNoNull(part) || allRefuse(part.anyOf) || allRefuse(part.oneOf));
}
