import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { series } from "../text";
import { type Location, SchemaDocument } from "./document";
import { findKeywordIssue } from "./keyword-issues";
import { APPLIED_KEYWORDS, REFERENCE_KEYWORDS } from "./keywords";
import { DEFINITION_KEYWORDS, mapSubschemas } from "./subschemas";

/** A keyword that cannot be applied as written. */
export interface SchemaIssue {
  /** The keyword's JSON Pointer. */
  pointer: string;
  /** What follows the pointer in a sentence. */
  message: string;
}

/** The schema at `parent` applies another through `keyword`. */
type Edge = { parent: Location; keyword: string };

const IN_PLACE_KEYWORDS = new Set([
  ...REFERENCE_KEYWORDS,
  ...["allOf", "anyOf", "oneOf", "if", "then", "else", "dependentSchemas", "dependencies"],
]);
/** For each keyword, the applicators whose annotations Ajv does not give it correctly. */
const UNSUPPORTED_ANNOTATIONS = {
  unevaluatedItems: ["contains", "anyOf", "oneOf", "if", "dependentSchemas"],
  unevaluatedProperties: ["if"],
};
/** Skipping a keyword would change the meaning of this sibling. */
const DEPENDENT_SIBLINGS = new Map([
  ["properties", "additionalProperties"],
  ["patternProperties", "additionalProperties"],
  ["prefixItems", "items"],
  ["minContains", "contains"],
]);
const DEPENDS_ON_UNCHECKED = "depends on a keyword that cannot be applied.";

/** Visits each subschema once. Returns, by pointer, the edges that lead to it. */
function walkSchema(document: SchemaDocument, visit: (location: Location) => void): Map<string, Edge[]> {
  const edgesByPointer = new Map<string, Edge[]>([["", []]]);
  const locations = [document.root];
  for (const parent of locations) {
    visit(parent);
    if (!isJsonObject(parent.schema)) continue;
    const addEdge = (child: Location, keyword: string): true => {
      if (!edgesByPointer.has(child.pointer)) locations.push(child);
      const edges = edgesByPointer.getOrInsert(child.pointer, []);
      if (!DEFINITION_KEYWORDS.has(keyword)) edges.push({ parent, keyword });
      return true;
    };
    mapSubschemas(parent.schema, (_, path) => addEdge(document.descend(parent, path), path[0]!));
    for (const keyword of REFERENCE_KEYWORDS) {
      const reference = parent.schema[keyword];
      const target = typeof reference === "string" && document.resolve(reference, parent.resource);
      if (target) addEdge(target, keyword);
    }
  }
  return edgesByPointer;
}

/** Every keyword of `schema` that cannot be applied as written. Without them, it refuses nothing that it permitted. */
export function findSchemaIssues(schema: JsonObject): SchemaIssue[] {
  const document = new SchemaDocument(schema);
  const messageByPointer = new Map<string, string>();
  /** The schemas that accept more once their issues are skipped. */
  const weakened = new Map<string, Location>();
  const objects: Location[] = [];
  const hasKeyword = ({ schema }: Location, keyword: string): boolean => isJsonObject(schema) && keyword in schema;

  function addIssue(location: Location, keyword: string | undefined, message: string): void {
    if (keyword === undefined || !hasKeyword(location, keyword)) return;
    messageByPointer.getOrInsert(document.descend(location, [keyword]).pointer, message);
    if (APPLIED_KEYWORDS.has(keyword)) weakened.set(location.pointer, location);
    addIssue(location, DEPENDENT_SIBLINGS.get(keyword), DEPENDS_ON_UNCHECKED);
  }

  const edgesByPointer = walkSchema(document, (location) => {
    if (typeof location.schema === "boolean") return;
    if (!isJsonObject(location.schema)) {
      messageByPointer.set(location.pointer, "must be a schema: an object, true or false.");
      weakened.set(location.pointer, location);
      return;
    }
    objects.push(location);
    for (const keyword of Object.keys(location.schema)) {
      const message = findKeywordIssue(document, location, keyword);
      if (message) addIssue(location, keyword, message);
    }
  });

  for (const [keyword, applicators] of Object.entries(UNSUPPORTED_ANNOTATIONS)) {
    const affected = new Set(objects.filter((location) => applicators.some((name) => hasKeyword(location, name))));
    for (const location of affected) {
      addIssue(location, keyword, `is not supported together with ${series(applicators, "or", Infinity)}.`);
      for (const edge of edgesByPointer.get(location.pointer)!) {
        if (IN_PLACE_KEYWORDS.has(edge.keyword)) affected.add(edge.parent);
      }
    }
  }

  // These keywords would refuse more if a subschema accepted more, or evaluated less.
  for (const location of weakened.values()) {
    for (const keyword of Object.keys(UNSUPPORTED_ANNOTATIONS)) addIssue(location, keyword, DEPENDS_ON_UNCHECKED);
    for (const { parent, keyword } of edgesByPointer.get(location.pointer)!) {
      if (["not", "oneOf", "if"].includes(keyword)) addIssue(parent, keyword, DEPENDS_ON_UNCHECKED);
      if (keyword === "contains") addIssue(parent, "maxContains", DEPENDS_ON_UNCHECKED);
      weakened.set(parent.pointer, parent);
    }
  }
  return Array.from(messageByPointer, ([pointer, message]) => ({ pointer, message }));
}
