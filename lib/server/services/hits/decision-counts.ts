import { z } from "zod";
import type { DecisionCount } from "@/lib/contracts/hits";
import type { Outcome } from "@/lib/contracts/outcome";
import { parseInput } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { UNTALLIED } from "./tally";

const time = z.iso.datetime({ offset: true });
const countsInput = z.object({
  from: time,
  to: time,
  per: z.enum(["hour", "day"]),
  by: z.enum(["rule", "agent"]).optional(),
});
const KEYS = { rule: "nullif(rule_id, '')", agent: "agent" };

/** Decisions in the whole hours that begin from `from` and before `to`, oldest first. Empty buckets are left out. */
export async function decisionCounts(
  { db }: Gate,
  actor: Actor,
  input: z.input<typeof countsInput>,
): Promise<DecisionCount[]> {
  authorize(actor, "policy.read");
  const { from, to, per, by } = parseInput(countsInput, input);
  const rows = await db.$queryRawUnsafe<{ bucket: Date; outcome: Outcome; key: string | null; count: bigint }[]>(
    `SELECT date_bin($3::text::interval, bucket, 'epoch') AS bucket, outcome, ${by ? KEYS[by] : "NULL::text"} AS key,
      sum(count)::bigint AS count
    FROM (SELECT bucket, rule_id, agent, outcome, count FROM decision_counts
      UNION ALL SELECT date_bin('1 hour', at, 'epoch'), rule_id, agent, outcome, 1 FROM ${UNTALLIED} tail) counts
    WHERE bucket >= $1::text::timestamptz AND bucket < $2::text::timestamptz GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
    from,
    to,
    `1 ${per}`,
  );
  return rows.map((row) => ({ ...row, bucket: row.bucket.toISOString(), count: Number(row.count) }));
}
