import type { JsonObject } from "@/lib/json/value";
import { catalogShape } from "./parse-catalog";
import { CONDITION_SCHEMA } from "./source/condition-shape";
import { policyShape } from "./source/policy-shape";

const $schema = "https://json-schema.org/draft/2020-12/schema";

/** For editors, by file name. They come from the shapes that the parser reads with, which check more. */
export const POLICY_SCHEMAS: Record<string, JsonObject> = {
  "policy.schema.json": {
    $schema,
    title: "Countersign policy",
    ...policyShape.schema,
    $defs: { condition: CONDITION_SCHEMA },
  },
  "catalog.schema.json": { $schema, title: "Countersign catalog", ...catalogShape.schema },
};

/** Path under `schemas/`, and text. */
export function policySchemaFiles(): [string, string][] {
  return Object.entries(POLICY_SCHEMAS).map(([name, schema]) => [
    `policy/${name}`,
    `${JSON.stringify(schema, null, 2)}\n`,
  ]);
}
