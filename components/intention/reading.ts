import { z } from "zod";
import { maskSecrets } from "@/lib/approval/secrets";
import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import { parseExactJson } from "@/lib/json/large-integers";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { segmentsOf, type Deception } from "./marks";

// `z.custom` hands objects on untouched, where a record schema would drop a key named `__proto__`.
const object = z.custom<JsonObject>(isJsonObject);
const intentionSchema = z.object({
  agent: z.string(),
  capability: z.string(),
  args: object,
  rationale: z.string().nullish(),
  on_behalf_of: z.string().optional(),
  context: object.optional(),
});
export type Intention = z.infer<typeof intentionSchema>;

export interface Reading {
  hash: string;
  /** Null if the bytes are not an intention. */
  intention: Intention | null;
  /** Found anywhere in it, drawn yet or not. */
  deceptions: Deception[];
  /** What to draw until its secrets are revealed. Null if nothing in it looks like one. */
  masked: { intention: Intention; canonical: string; count: number } | null;
}

export interface Row {
  depth: number;
  /** A member's name, or an item's position. */
  name: string | number;
  value: Json;
}

/** Everything inside a value, in the order of its canonical form. */
export function rowsOf(value: Json, depth = 0, rows: Row[] = []): Row[] {
  for (const [name, child] of childrenOf(value)) {
    rows.push({ depth, name, value: child });
    rowsOf(child, depth + 1, rows);
  }
  return rows;
}

export function childrenOf(value: Json): [string | number, Json][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isJsonObject(value) ? Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)) : [];
}

function collectDeceptions(value: Json, found: Set<Deception>): Set<Deception> {
  if (typeof value === "string") {
    for (const segment of segmentsOf(value)) if ("label" in segment) found.add(segment.kind);
  } else if (Array.isArray(value)) {
    for (const item of value) collectDeceptions(item, found);
  } else if (isJsonObject(value)) {
    collectDeceptions(Object.entries(value), found);
  }
  return found;
}

/** The hash and everything shown come from this one string, so that what is shown is what the vote names. */
export function readIntention(canonical: string): Reading {
  const hash = digestOfBytes(canonical);
  let value: Json;
  try {
    value = parseExactJson(canonical);
  } catch {
    return { hash, intention: null, deceptions: [], masked: null };
  }
  const intention = intentionSchema.safeParse(value).data ?? null;
  const { value: hidden, count } = maskSecrets(value);
  const masked =
    intention && count > 0
      ? { intention: intentionSchema.parse(hidden), canonical: canonicalJson(hidden), count }
      : null;
  return { hash, intention, deceptions: [...collectDeceptions(value, new Set())], masked };
}
