import { Ajv2020 } from "ajv/dist/2020.js";
import type { Json, JsonObject } from "@/lib/json/value";
import { quoted, suggestion } from "../text";
import { ASSERTIONS } from "./assertions";
import { isKnownDialect, type Location, type SchemaDocument } from "./document";
import { compileFormat, STRING_FORMATS } from "./formats";
import { APPLIED_KEYWORDS, OTHER_ANNOTATIONS, REFERENCE_KEYWORDS, STRING_ANNOTATIONS } from "./keywords";
import { compileSchemaPattern } from "./pattern";
import { mapSubschemas } from "./subschemas";

let metaValidator: Ajv2020 | undefined;

function requireAnnotation(keyword: string, operand: Json): void {
  if (keyword === "$schema") {
    if (!isKnownDialect(operand)) throw new Error("must name draft 2020-12, 2019-09, 07, 06 or 04");
  } else if (STRING_ANNOTATIONS.has(keyword)) {
    if (typeof operand !== "string" && operand !== null) throw new Error("must be a string");
  } else if (!OTHER_ANNOTATIONS.has(keyword) && !keyword.startsWith("x-")) {
    const choices = [...APPLIED_KEYWORDS, ...STRING_ANNOTATIONS, ...OTHER_ANNOTATIONS];
    throw new Error(`is not a JSON Schema keyword.${suggestion(keyword, choices)}`);
  }
}

function requireAssertion(keyword: string, operand: Json, schema: JsonObject): void {
  ASSERTIONS.get(keyword)!(operand, schema);
  if (keyword === "format" && !compileFormat(String(operand))) {
    throw new Error(
      `names the unknown format ${quoted(String(operand))}.${suggestion(String(operand), STRING_FORMATS.keys())}`,
    );
  }
  const choices = keyword === "enum" || keyword === "const" ? [operand].flat() : [];
  // A number beyond 2^64, such as 1e21, is no 64-bit id whose last digits matter.
  if (
    choices.some((choice) => typeof choice === "number" && Math.abs(choice) > 2 ** 53 && Math.abs(choice) <= 2 ** 64)
  ) {
    throw new Error("has a 64-bit integer beyond 2^53, which a schema does not store exactly");
  }
}

function requireReference(document: SchemaDocument, { resource }: Location, keyword: string, operand: Json): void {
  if (typeof operand !== "string") throw new Error("must be a string");
  const target = document.resolve(operand, resource);
  if (!target)
    throw new Error(`refers to ${quoted(operand)}, which is not in this schema. Remote references are not fetched`);
  const name = operand.split("#")[1] ?? "";
  if (keyword !== "$ref" && target.resource.dynamicAnchors.has(name) && document.dynamicAnchorCounts.get(name)! > 1) {
    throw new Error("is supported only if one subschema has its dynamic anchor");
  }
}

/** Checks the operand of one of Ajv's own keywords against the metaschema, without its subschemas. */
function requireOperand(keyword: string, operand: Json): void {
  const tupleKeyword = keyword === "items" && Array.isArray(operand) ? "prefixItems" : keyword;
  const shallow = mapSubschemas({ [keyword === "additionalItems" ? "items" : tupleKeyword]: operand }, () => true);
  metaValidator ??= new Ajv2020({ logger: false });
  // A name that is required twice does no harm.
  const error = metaValidator.validateSchema(shallow) ? undefined : metaValidator.errors![0];
  if (error && error.keyword !== "uniqueItems") throw new Error(`is malformed: the value ${error.message}`);
  if (keyword === "pattern") compileSchemaPattern(operand as string);
  if (keyword === "patternProperties") Object.keys(operand!).forEach(compileSchemaPattern);
  if (typeof operand === "object" && Object.hasOwn(operand!, "__proto__")) {
    throw new Error('names the property "__proto__", which is not supported');
  }
}

/** Why `keyword` of the schema at `location` cannot be applied as written, or undefined if it can. */
export function findKeywordIssue(document: SchemaDocument, location: Location, keyword: string): string | undefined {
  const schema = location.schema as JsonObject;
  const operand = schema[keyword]!;
  // At the root, `type` changes nothing.
  const isBesideReference = "$ref" in schema && keyword !== "$ref" && (keyword !== "type" || location.pointer !== "");
  try {
    if (!APPLIED_KEYWORDS.has(keyword)) requireAnnotation(keyword, operand);
    else if (location.resource.legacyDraft && isBesideReference) {
      return "is beside $ref, where this draft ignores it. Put the $ref in an allOf.";
    } else if (ASSERTIONS.has(keyword)) requireAssertion(keyword, operand, schema);
    else if (REFERENCE_KEYWORDS.has(keyword)) requireReference(document, location, keyword, operand);
    else requireOperand(keyword, operand);
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/(?<![.?])$/, ".");
  }
}
