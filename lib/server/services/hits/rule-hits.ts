import { type Hits, MAX_UNKNOWN_LISTED, type RuleHits, type UnknownCapability } from "@/lib/contracts/hits";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { UNTALLIED } from "./tally";

type Row = { key: string; count: bigint; last_at: Date; last_index: bigint };

const TOTALS = "key, sum(count)::bigint AS count, max(last_at) AS last_at, max(last_index) AS last_index";

function hitsOf({ count, last_at, last_index }: Row): Hits {
  return { count: Number(count), lastAt: last_at.toISOString(), lastIndex: Number(last_index) };
}

/** How often each rule id has decided, under any version, up to this moment. */
export async function ruleHits({ db }: Gate, actor: Actor): Promise<RuleHits[]> {
  authorize(actor, "policy.read");
  const rows = await db.$queryRawUnsafe<Row[]>(`
    SELECT ${TOTALS} FROM (
      SELECT rule_id AS key, count, last_at, last_index FROM rule_hits
      UNION ALL SELECT rule_id, 1, at, index FROM ${UNTALLIED} tail) hits GROUP BY key`);
  return rows.map((row) => ({ ruleId: row.key || null, ...hitsOf(row) }));
}

/** The capabilities that agents have tried and the catalog lacks, the most recently tried first. */
export async function unknownCapabilities({ db, log }: Gate, actor: Actor): Promise<UnknownCapability[]> {
  authorize(actor, "policy.read");
  const known = [...(await log.configuration()).catalog.keys()];
  const rows = await db.$queryRawUnsafe<Row[]>(
    `WITH tail AS (SELECT capability, at, index FROM ${UNTALLIED} tail WHERE rule_id = ''),
      recent AS (SELECT capability FROM unruled_attempts WHERE capability <> ALL ($1::text[])
        ORDER BY last_index DESC LIMIT $2::int)
    SELECT ${TOTALS} FROM (
      SELECT capability AS key, count, last_at, last_index FROM unruled_attempts
      WHERE capability = ANY (ARRAY(SELECT capability FROM recent UNION SELECT capability FROM tail))
      UNION ALL SELECT capability, 1, at, index FROM tail) attempts
    WHERE key <> ALL ($1::text[]) GROUP BY key ORDER BY last_index DESC LIMIT $2::int`,
    known,
    MAX_UNKNOWN_LISTED,
  );
  return rows.map((row) => ({ capability: row.key, ...hitsOf(row) }));
}
