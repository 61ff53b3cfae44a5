import { hex } from "@scure/base";
import { unescapePointerToken } from "@/lib/json/pointer";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { mapSubschemas } from "./subschemas";

const DIALECT_URI = /^https?:\/\/json-schema\.org\/(?:draft-0([467])\/|draft\/(?:2019-09|2020-12)\/)?schema#?$/;
const DEFAULT_BASE_URI = "schema://catalog/root";

/** The root schema, or a subschema with an `$id` of its own. */
export interface Resource {
  uri: string;
  /** The JSON Pointer of its root. */
  pointer: string;
  /** 4, 6 or 7 for those drafts, and undefined for later ones. */
  legacyDraft: number | undefined;
  anchors: Map<string, Location>;
  dynamicAnchors: Set<string>;
}

export interface Location {
  schema: Json;
  /** A JSON Pointer from the root of the document. */
  pointer: string;
  resource: Resource;
}

export function isKnownDialect(uri: Json | undefined): boolean {
  return uri === undefined || (typeof uri === "string" && DIALECT_URI.test(uri));
}

function appendToPointer(pointer: string, path: readonly string[]): string {
  return pointer + path.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

function parseReference(reference: string, baseUri: string): { uri: string; fragment: string } | undefined {
  const [address = "", fragment = ""] = reference.split(/#(.*)/s);
  const uri = address === "" ? baseUri : URL.parse(address, baseUri)?.href;
  return uri === undefined ? undefined : { uri, fragment };
}

/** The identifiers and anchors of one schema. A reference never leaves it. */
export class SchemaDocument {
  readonly root: Location;
  readonly dynamicAnchorCounts = new Map<string, number>();
  readonly resources = new Map<string, Resource>();
  /** Every subschema that is an object, by pointer. */
  readonly locations = new Map<string, Location>();

  constructor(schema: JsonObject) {
    this.root = this.#index(schema, "", undefined);
  }

  /** The value at `path` below `parent`. Its `schema` is null if there is none. */
  descend(parent: Location, path: readonly string[]): Location {
    return path.reduce((location, key) => {
      const { schema, resource } = location;
      const pointer = appendToPointer(location.pointer, [key]);
      const hasKey = typeof schema === "object" && schema !== null && Object.hasOwn(schema, key);
      return this.locations.get(pointer) ?? { schema: hasKey ? (schema as JsonObject)[key]! : null, pointer, resource };
    }, parent);
  }

  /** Undefined unless `reference` names a schema in this document. */
  resolve(reference: string, base: Resource): Location | undefined {
    const parsed = parseReference(reference, base.uri);
    const resource = parsed && this.resources.get(parsed.uri);
    if (!resource) return undefined;
    const fragment = parsed.fragment.replace(/(?:%[\da-f]{2})+/gi, (bytes) =>
      new TextDecoder().decode(hex.decode(bytes.replaceAll("%", "").toLowerCase())),
    );
    if (fragment !== "" && !fragment.startsWith("/")) return resource.anchors.get(fragment);
    const keys = fragment.split("/").map(unescapePointerToken);
    const target = this.descend(this.locations.get(resource.pointer)!, keys.slice(1));
    return isJsonObject(target.schema) || typeof target.schema === "boolean" ? target : undefined;
  }

  #index(schema: JsonObject, pointer: string, parent: Resource | undefined): Location {
    const { $schema, $ref, $anchor, $dynamicAnchor, $recursiveAnchor } = schema;
    const legacyDraft =
      typeof $schema === "string" ? Number(DIALECT_URI.exec($schema)?.[1]) || undefined : parent?.legacyDraft;
    const id = legacyDraft === 4 ? schema.id : schema.$id;
    const baseUri = parent?.uri ?? DEFAULT_BASE_URI;
    const hasId = typeof id === "string" && !(parent && legacyDraft && $ref !== undefined);
    const { uri = baseUri, fragment } = (hasId && parseReference(id, baseUri)) || {};
    const resource =
      uri === parent?.uri
        ? parent
        : { uri, pointer, legacyDraft, anchors: new Map(), dynamicAnchors: new Set<string>() };
    if (!this.resources.has(uri)) this.resources.set(uri, resource);

    const location = { schema, pointer, resource };
    this.locations.set(pointer, location);
    for (const name of [fragment, $anchor, $dynamicAnchor]) {
      if (name && typeof name === "string") resource.anchors.set(name, location);
    }
    // In draft 2019-09, `$recursiveRef: "#"` is a dynamic reference to an anchor without a name.
    const dynamicName = $recursiveAnchor === true ? "" : $dynamicAnchor;
    if (typeof dynamicName === "string") {
      resource.dynamicAnchors.add(dynamicName);
      this.dynamicAnchorCounts.set(dynamicName, (this.dynamicAnchorCounts.get(dynamicName) ?? 0) + 1);
    }
    mapSubschemas(schema, (subschema, path) => {
      if (isJsonObject(subschema)) this.#index(subschema, appendToPointer(pointer, path), resource);
      return subschema;
    });
    return location;
  }
}
