import type { LogFilter } from "@/lib/contracts/log-filter";
import type { Db } from "../db/database";
import { requestOf } from "../ids";
import { digestPrefix } from "./search-row";

export interface Page {
  /** Both bounds are exclusive. */
  before: number;
  after?: number;
  order: "newest" | "oldest";
  limit: number;
}

/** Filter fields and their columns, those that usually select fewest first. */
const LEADING_COLUMNS = [
  ["person", "person"],
  ["rule", "rule_id"],
  ["capability", "capability"],
  ["agent", "agent"],
  ["outcome", "outcome"],
] as const;

const MAX_SKEW = "(SELECT max(skew_ms) + 1 FROM log_batches) * interval '1 millisecond'";
const OWN_SKEW = "(skew_ms + 1) * interval '1 millisecond'";

/**
 * Commit times only rise, so each bound on time is also a bound on the index, which every search index ends with.
 * It is a query of its own because the planner picks the right index only when it can see the bounds.
 */
async function narrowed(db: Db, { from, to }: LogFilter, page: Page): Promise<{ before: number; after: number }> {
  const { before, after = -1 } = page;
  if (!from && !to) return { before, after };
  const [{ first, past }] = await db.$queryRawUnsafe<[Record<"first" | "past", bigint | null>]>(
    `WITH since AS (SELECT $1::text::timestamptz), until AS (SELECT $2::text::timestamptz)
    SELECT
      (SELECT first_index FROM log_batches
       WHERE committed_at >= (TABLE since) - ${MAX_SKEW} AND committed_at + ${OWN_SKEW} >= (TABLE since)
       ORDER BY committed_at, first_index LIMIT 1) AS first,
      (SELECT first_index + count FROM log_batches
       WHERE committed_at <= (TABLE until) + ${MAX_SKEW} AND committed_at - ${OWN_SKEW} <= (TABLE until)
       ORDER BY committed_at DESC, first_index DESC LIMIT 1) AS past`,
    from ?? "-infinity",
    to ?? "infinity",
  );
  return { before: Math.min(before, Number(past ?? 0)), after: Math.max(after, Number(first ?? before) - 1) };
}

/** The indexes of the entries that match, one keyset page at a time. Prove them before relying on them. */
export async function searchLog(db: Db, filter: LogFilter, page: Page): Promise<number[]> {
  const own = await searchRows(db, filter, page);
  if (filter.person === undefined) return own;
  const found = [...own, ...(await searchRows(db, { ...filter, person: undefined }, page, filter.person))];
  return found.sort((left, right) => (page.order === "newest" ? right - left : left - right)).slice(0, page.limit);
}

/** Here `filter.person` is only the one whom an entry is filed under, and `other` is anyone else whom it names. */
export async function searchRows(db: Db, filter: LogFilter, page: Page, other?: string): Promise<number[]> {
  const { order, limit } = page;
  const { before, after } = await narrowed(db, filter, page);
  const values: unknown[] = [];
  const bind = (value: unknown, type: string): string => `$${values.push(value)}::${type}`;
  const conditions = [`index < ${bind(before, "bigint")}`, `index > ${bind(after, "bigint")}`];
  const equal = (column: string, value: string | undefined, type = "text"): void => {
    if (value !== undefined) conditions.push(`${column} = ${bind(value, type)}`);
  };

  if (filter.types) conditions.push(`type IN (${filter.types.map((type) => bind(type, "text")).join(", ") || "NULL"})`);
  // Left to itself, the planner may walk the whole log in order, hoping that matches are spread evenly. With one
  // column hidden in an array and named in the ordering, only that column's index gives the order.
  const given = LEADING_COLUMNS.filter(([field]) => filter[field] !== undefined);
  // So few entries name a second person that their index beats any other.
  const lead = other ? undefined : given.shift();
  if (other) conditions.push(`others IS NOT NULL AND ${bind(other, "text")} = ANY (others)`);
  if (lead) conditions.push(`${lead[1]} = ANY (ARRAY[${bind(filter[lead[0]], "text")}])`);
  for (const [field, column] of given) equal(column, filter[field]);
  equal("trace_id", filter.trace, "uuid");
  equal("digest_prefix", filter.digest && digestPrefix(filter.digest), "text::bigint");
  equal("request", filter.decision?.slice(-32), "uuid");
  if (filter.correlation) {
    const madeUp = requestOf(filter.correlation, "corr");
    const alsoItsOrigin = madeUp
      ? ` OR (request = ${bind(madeUp, "uuid")} AND type = 'decision' AND correlation_id IS NULL)`
      : "";
    conditions.push(`(correlation_id = ${bind(filter.correlation, "text")}${alsoItsOrigin})`);
  }
  if (filter.from) conditions.push(`at >= (SELECT ${bind(filter.from, "text::timestamptz")})`);
  if (filter.to) conditions.push(`at < (SELECT ${bind(filter.to, "text::timestamptz")})`);

  const direction = order === "newest" ? "DESC" : "ASC";
  const rows = await db.$queryRawUnsafe<{ index: bigint }[]>(
    `SELECT index FROM log_entries WHERE ${conditions.join(" AND ")}
     ORDER BY ${lead ? `${lead[1]} ${direction},` : ""} index ${direction} LIMIT ${bind(limit, "int")}`,
    ...values,
  );
  return rows.map(({ index }) => Number(index));
}
