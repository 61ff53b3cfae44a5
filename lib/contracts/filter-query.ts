// A log filter as the query of an address.
import { digestAsTyped } from "@/lib/evidence/typed-digest";
import { type LogFilter, logFilterSchema } from "./log-filter";

const DAY_MS = 86_400_000;

export type FilterField = keyof LogFilter;
const FIELDS = logFilterSchema.keyof().options;

interface ParsedFilter {
  filter: LogFilter;
  /** A filter with any of these must not be used: it would select more than was asked for. */
  errors: Partial<Record<FilterField, string>>;
}

export function parameterOf(field: FilterField): string {
  return field === "types" ? "type" : field;
}

/** A time without a zone is UTC, like the log. A date is that whole day, so as an end it means the next midnight. */
export function timeOfBound(text: string, bound: "from" | "to"): string {
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d$/.test(text)) return `${text}:00Z`;
  if (/^\d{4}-\d\d-\d\dT[\d:.]+$/.test(text)) return `${text}Z`;
  const midnight = `${text}T00:00:00Z`;
  if (!logFilterSchema.shape.from.safeParse(midnight).success) return text;
  return bound === "from" ? midnight : new Date(Date.parse(midnight) + DAY_MS).toISOString().replace(".000", "");
}

function normalised(field: FilterField, text: string): string {
  if (field === "from" || field === "to") return timeOfBound(text, field);
  if (field === "digest") return digestAsTyped(text) ?? text;
  return field === "trace" ? text.toLowerCase() : text;
}

export function filterOfQuery(query: URLSearchParams): ParsedFilter {
  const filter: Record<string, unknown> = {};
  const errors: ParsedFilter["errors"] = {};
  for (const field of FIELDS) {
    const given = query.getAll(parameterOf(field)).flatMap((text) => text.trim() || []);
    const values = [...new Set(given.map((text) => normalised(field, text)))];
    if (values.length === 0) continue;
    const { data, error } = logFilterSchema.shape[field].safeParse(field === "types" ? values : values[0]);
    if (field !== "types" && values.length > 1) errors[field] = "must be given only once";
    else if (error) errors[field] = field === "types" ? "must be a known entry type" : error.issues[0]!.message;
    else filter[field] = data;
  }
  const { from, to } = filter as LogFilter;
  if (from && to && Date.parse(to) <= Date.parse(from)) errors.to = "must be later than the start";
  return { filter, errors };
}

type Extra = Record<string, string | number>;

export function queryOfFilter(filter: LogFilter, extra: Extra = {}): URLSearchParams {
  return new URLSearchParams([
    ...FIELDS.flatMap((field) => [filter[field] ?? []].flat().map((value) => [parameterOf(field), value])),
    ...Object.entries(extra).map(([name, value]) => [name, String(value)]),
  ]);
}

export function withFilter(path: string, filter: LogFilter, extra?: Extra): string {
  const query = queryOfFilter(filter, extra).toString();
  return query ? `${path}?${query}` : path;
}
