import { ASSERTIONS } from "./assertions";
import { DEFINITION_KEYWORDS, SCHEMA_KEYWORDS, SCHEMA_MAP_KEYWORDS } from "./subschemas";

export const REFERENCE_KEYWORDS = new Set(["$ref", "$dynamicRef", "$recursiveRef"]);

/** Each is applied in every draft, whichever one introduced it. */
export const APPLIED_KEYWORDS = new Set([
  ...ASSERTIONS.keys(),
  ...SCHEMA_KEYWORDS,
  ...SCHEMA_MAP_KEYWORDS,
  ...REFERENCE_KEYWORDS,
  ...["maxLength", "minLength", "pattern", "maxItems", "minItems", "maxContains", "minContains"],
  ...["maxProperties", "minProperties", "required", "dependentRequired"],
]);

/** They demand nothing of a value. */
export const STRING_ANNOTATIONS = new Set([
  ...["$id", "id", "$anchor", "$dynamicAnchor", "$comment", "title", "description"],
  ...["contentEncoding", "contentMediaType"],
]);
export const OTHER_ANNOTATIONS = new Set([
  ...DEFINITION_KEYWORDS,
  ...["$recursiveAnchor", "$vocabulary", "contentSchema"],
  ...["default", "examples", "deprecated", "readOnly", "writeOnly"],
  // From OpenAPI, editors and model providers.
  ...["nullable", "example", "discriminator", "externalDocs", "xml"],
  ...["enumNames", "enumDescriptions", "markdownDescription", "errorMessage", "propertyOrdering"],
]);
