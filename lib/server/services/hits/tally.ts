import { setTimeout as sleep } from "node:timers/promises";
import type { Gate } from "../../gate";
import { ACTIVITY_TALLY } from "../overview/activity-tally";

/** Small enough that the embedded database, which has one connection, soon returns to live decisions. */
const STEP = 2000;

/** The search rows of the decisions that no tally holds yet. Readers add them in the same statement. */
export const UNTALLIED = `(SELECT index, at, coalesce(rule_id, '') AS rule_id, agent, outcome, capability FROM log_entries
  WHERE index >= coalesce((SELECT next_index FROM tally_cursor), 0)
    AND index < (SELECT size FROM log_head) AND type = 'decision')`;

const addHits = (table: string, key: string, where: string): string => `
  INSERT INTO ${table} AS old (${key}, count, last_at, last_index)
  SELECT ${key}, count(*), max(at), max(index) FROM fresh WHERE ${where} GROUP BY 1
  ON CONFLICT (${key}) DO UPDATE SET count = old.count + excluded.count,
    last_at = greatest(old.last_at, excluded.last_at), last_index = excluded.last_index`;

// One statement, in which the cursor moves by compare-and-set: of several instances, only one counts a range.
const ADVANCE = `
  WITH moved AS (
    INSERT INTO tally_cursor AS old VALUES (1, $2::bigint)
    ON CONFLICT (id) DO UPDATE SET next_index = excluded.next_index WHERE old.next_index = $1::bigint RETURNING 1),
  fresh AS (
    SELECT index, at, coalesce(rule_id, '') AS rule_id, agent, outcome, capability FROM log_entries
    WHERE index >= $1::bigint AND index < $2::bigint AND type = 'decision' AND EXISTS (SELECT FROM moved)),
  hits AS (${addHits("rule_hits", "rule_id", "true")}),
  attempts AS (${addHits("unruled_attempts", "capability", "rule_id = ''")}),
  ${ACTIVITY_TALLY}
  INSERT INTO decision_counts AS old (bucket, rule_id, agent, outcome, count)
  SELECT date_bin('1 hour', at, 'epoch'), rule_id, agent, outcome, count(*) FROM fresh GROUP BY 1, 2, 3, 4
  ON CONFLICT (bucket, rule_id, agent, outcome) DO UPDATE SET count = old.count + excluded.count`;

/** Counts the next range and says how many entries are left. Entries commit in order, so no range can gain one later. */
export async function tallyStep({ db }: Pick<Gate, "db">): Promise<number> {
  const [bounds] = await db.$queryRaw<{ next: bigint; size: bigint }[]>`
    SELECT coalesce((SELECT next_index FROM tally_cursor), 0) AS next, size FROM log_head`;
  const [next, size] = [Number(bounds?.next ?? 0), Number(bounds?.size ?? 0)];
  if (next < size) await db.$executeRawUnsafe(ADVANCE, next, Math.min(size, next + STEP));
  return Math.max(0, size - next - STEP);
}

/** Brings the tallies up to the log's end. */
export async function tallyDecisions(gate: Pick<Gate, "db">, stopping?: AbortSignal): Promise<void> {
  while (!stopping?.aborted && (await tallyStep(gate)) > 0) await sleep(1);
}
