import type { JsonObject } from "@/lib/json/value";
import { counted, quoted, series, suggestion } from "../text";
import { mismatch, type Shape } from "./shapes";
import type { Report, SourceNode } from "./tree";

type Fields = Record<string, Shape<unknown>>;
type ValuesOf<Shapes extends Fields> = {
  [Key in keyof Shapes]: Shapes[Key] extends Shape<infer Value> ? Value : never;
};

export function listOf<Item>(
  item: Shape<Item>,
  { least = 0, most = Infinity, noun = "" }: { least?: 0 | 1; most?: number; noun?: string } = {},
): Shape<Item[]> {
  return {
    schema: {
      type: "array",
      items: item.schema,
      ...(least && { minItems: least }),
      ...(most < Infinity && { maxItems: most }),
    },
    read(node, report, label) {
      if (node.kind !== "list") return mismatch(node, report, label, "a list");
      if (node.items.length < least) return report(node.at, `${label} must list at least one item.`);
      if (node.items.length > most) return report(node.at, `${label} lists more than ${counted(most, "item")}.`);
      const items = node.items.map((one) => item.read(one, report, noun ? `This ${noun}` : `An item of ${label}`));
      return items.every((one) => one !== undefined) ? items : undefined;
    },
  };
}

/** A mapping whose keys the author chooses. `keyFault` gives a whole sentence. */
export function mapOf<Value>(
  value: Shape<Value>,
  keyFault: (key: string) => string | undefined,
): Shape<Record<string, Value>> {
  return {
    schema: { type: "object", additionalProperties: value.schema },
    read(node, report, label) {
      if (node.kind !== "map") return mismatch(node, report, label, "a mapping");
      const entries: [string, Value][] = [];
      for (const [key, entry] of node.entries) {
        const fault = keyFault(key);
        if (fault) report(entry.at, fault);
        const read = value.read(entry.node, report, quoted(key));
        if (read !== undefined && !fault) entries.push([key, read]);
      }
      return entries.length === node.entries.size ? Object.fromEntries(entries) : undefined;
    },
  };
}

/** A mapping with fixed fields. Others are refused, unless they match `ignored`. */
export function fields<Required extends Fields, Optional extends Fields>(
  required: Required,
  optional: Optional,
  ignored?: RegExp,
): Shape<ValuesOf<Required> & Partial<ValuesOf<Optional>>> {
  const all = Object.entries({ ...required, ...optional });
  const shapes = new Map(all.map(([key, shape]) => [key, { shape, label: quoted(key) }]));
  const names = [...shapes.keys()];
  const needed = Object.keys(required);
  const schema: JsonObject = {
    type: "object",
    properties: Object.fromEntries(all.map(([key, shape]) => [key, shape.schema])),
    required: needed,
    ...(ignored && { patternProperties: { [ignored.source]: {} } }),
    additionalProperties: false,
  };
  return {
    schema,
    read(node, report, label) {
      if (node.kind !== "map")
        return mismatch(node, report, label, `a mapping with ${series(needed.length ? needed : names, "and")}`);
      const values: Record<string, unknown> = {};
      const unknown: string[] = [];
      let sound = true;
      for (const [key, entry] of node.entries) {
        const field = shapes.get(key);
        if (field) {
          values[key] = field.shape.read(entry.node, report, field.label);
          sound &&= values[key] !== undefined;
        } else if (!ignored?.test(key)) {
          unknown.push(key);
          const hint = suggestion(key, names) || ` The fields here are ${series(names, "and")}; check the indentation.`;
          report(entry.at, `Unknown field ${quoted(key)}.${hint}`);
        }
      }
      for (const key of needed) {
        if (node.entries.has(key)) continue;
        sound = false;
        if (!suggestion(key, unknown)) report(node.at, `${label} needs ${quoted(key)}.`);
      }
      return sound ? (values as ValuesOf<Required> & Partial<ValuesOf<Optional>>) : undefined;
    },
  };
}

export function child(node: SourceNode | undefined, key: string): SourceNode | undefined {
  return node?.kind === "map" ? node.entries.get(key)?.node : undefined;
}

export function itemsOf(node: SourceNode | undefined): SourceNode[] {
  return node?.kind === "list" ? node.items : [];
}

/** Reports every item of a list that repeats an earlier item's value for `key`. */
export function reportRepeats(list: SourceNode | undefined, key: string, report: Report): void {
  const seen = new Set<string>();
  for (const item of itemsOf(list)) {
    const node = child(item, key);
    if (node?.kind !== "scalar") continue;
    if (seen.has(node.typed)) report(node.at, `The ${key} ${quoted(node.typed)} is used twice. Each must be unique.`);
    seen.add(node.typed);
  }
}
