import { z } from "zod";
import { canonicalJson } from "@/lib/json/canonical";
import { decodeUtf8, parseStrictJson } from "@/lib/json/strict";
import { isJsonObject } from "@/lib/json/value";
import { type Entry, ENTRY_TYPES, ENTRY_VERSION, entrySchema } from "./entries";
import { describeIssues, EvidenceError } from "./error";

const OPENING_BRACE = 0x7b;

let fastSchema: typeof entrySchema | undefined;

/** Reads a leaf, refusing anything but the canonical JSON of a known entry. */
export function parseEntryLine(line: Uint8Array): Entry {
  const value = parseCanonical(line);
  // Where a content security policy forbids generated code, the schema is interpreted instead.
  fastSchema ??= z.util.allowsEval.value ? z.compile(entrySchema) : entrySchema;
  const { error } = fastSchema.safeParse(value);
  if (!error) return value as Entry;
  if (isJsonObject(value) && (value.v !== ENTRY_VERSION || !ENTRY_TYPES.some((type) => type === value.type))) {
    throw new EvidenceError("The entry's type or version is unknown to this verifier. A newer one may read it.");
  }
  throw new EvidenceError(`The entry does not fit its schema: ${describeIssues(error)}`);
}

function parseCanonical(line: Uint8Array): unknown {
  try {
    const text = decodeUtf8(line);
    const value: unknown = JSON.parse(text);
    // With keys in order and no escapes, the native writer gives the canonical form several times faster.
    const isPlain = !text.includes("\\") && hasSortedKeys(value) && JSON.stringify(value) === text;
    if (line[0] === OPENING_BRACE && (isPlain || canonicalJson(parseStrictJson(text)) === text)) return value;
  } catch {
    throw new EvidenceError("The entry is not valid JSON.");
  }
  throw new EvidenceError("The entry is not a JSON object in canonical form.");
}

function hasSortedKeys(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(hasSortedKeys);
  if (!isJsonObject(value)) return true;
  let previous = "";
  for (const key in value) {
    if (key < previous || !hasSortedKeys(value[key])) return false;
    previous = key;
  }
  return true;
}
