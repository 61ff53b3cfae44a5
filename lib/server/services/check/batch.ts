import type { Entry } from "@/lib/evidence/entries";
import type { Db } from "../../db/database";
import { searchRow } from "../../log/search-row";
import type { Faults } from "./faults";
import type { WholeBatch } from "./pages";

/** Stored times are rounded to the millisecond, and searches allow for that. */
const ROUNDING_MS = 1;

export interface Indexed<Type extends Entry = Entry> {
  readonly index: number;
  readonly entry: Type;
}

/** Filters by time trust that commit times rise and that each entry lies within its batch's skew of one. */
export function checkBatchRow(
  faults: Faults,
  { firstIndex, count, lines, committedMs, skewMs }: WholeBatch,
  entries: readonly Indexed[],
  previousCommitMs: number,
): void {
  const report = (what: string): void =>
    faults.add("batch_changed", firstIndex, `The batch that begins at entry ${firstIndex} ${what}.`);
  if (count !== lines.length) report(`counts ${count} entries but holds ${lines.length}`);
  else if (!entries.every(({ entry }) => Math.abs(Date.parse(entry.at) - committedMs) <= skewMs + ROUNDING_MS)) {
    report("has a commit time or skew that does not fit its entries, so a filter by time could miss them");
  } else if (committedMs < previousCommitMs) report("has an earlier commit time than the batch before it");
}

/** The rows are derived again and pass through the same conversion as when they were written. */
export async function checkSearchRows(faults: Faults, db: Db, entries: readonly Indexed[]): Promise<void> {
  if (entries.length === 0) return;
  const expected = JSON.stringify(entries.map(({ index, entry }) => searchRow(index, entry)));
  const wrong = await db.$queryRaw<{ index: bigint; missing: boolean }[]>`
    SELECT expected.index, stored.index IS NULL AS missing
    FROM json_populate_recordset(NULL::log_entries, ${expected}::text::json) expected
    LEFT JOIN log_entries stored ON stored.index = expected.index
      AND stored.index BETWEEN ${entries[0]!.index}::bigint AND ${entries.at(-1)!.index}::bigint
    WHERE stored IS DISTINCT FROM expected`;
  for (const { index, missing } of wrong) {
    const message = `The search row of entry ${index} was ${missing ? "removed" : "edited"}, which can hide the entry.`;
    faults.add("search_row_mismatch", Number(index), message);
  }
}
