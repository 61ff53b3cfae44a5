import { OUTCOMES } from "@/lib/contracts/outcome";
import {
  type Bucket,
  ENDINGS,
  type Overview,
  type Period,
  PERIODS,
  type Ranked,
  ROUTINE,
  type RoutineRule,
  WAIT_BANDS,
} from "@/lib/contracts/overview";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { tallyStep } from "../hits/tally";

const SPAN_MS = { hour: 3_600_000, day: 86_400_000 };
const LISTED = 8;

type Totals = (facet: string) => Ranked[];

async function readBuckets({ db }: Gate, span: string, starts: Date[]): Promise<Bucket[]> {
  const facets = [...OUTCOMES, ...ENDINGS];
  const rows = await db.$queryRaw<{ bucket: Date; facet: string; count: bigint }[]>`
    SELECT bucket, facet, count FROM activity_counts
    WHERE span = ${span} AND bucket >= ${starts[0]!.toISOString()}::text::timestamptz AND key = ''`;
  const counts = new Map(rows.map(({ bucket, facet, count }) => [`${bucket.getTime()} ${facet}`, Number(count)]));
  return starts.map(
    (start) =>
      Object.fromEntries([
        ["start", start.toISOString()],
        ...facets.map((facet) => [facet, counts.get(`${start.getTime()} ${facet}`) ?? 0]),
      ]) as Bucket,
  );
}

/** Largest first. Agents and rules are cut to those that are listed. */
async function readTotals({ db }: Gate, span: string, from: string): Promise<Totals> {
  const rows = await db.$queryRaw<(Ranked & { facet: string })[]>`
    SELECT facet, key AS name, count FROM (
      SELECT facet, key, sum(count)::float8 AS count,
        row_number() OVER (PARTITION BY facet ORDER BY sum(count) DESC, key) AS place
      FROM activity_counts WHERE span = ${span} AND bucket >= ${from}::text::timestamptz AND key <> '' GROUP BY 1, 2) totals
    WHERE place <= ${LISTED}::int OR facet IN ('approved', 'rejected', 'wait') ORDER BY place`;
  return (wanted) => rows.filter(({ facet }) => facet === wanted).map(({ name, count }) => ({ name, count }));
}

async function routineRules({ log }: Gate, totals: Totals): Promise<RoutineRule[]> {
  const rejections = new Map(totals("rejected").map(({ name, count }) => [name, count]));
  const routine = totals("approved")
    .map(({ name, count }) => ({ ruleId: name, approved: count, rejected: rejections.get(name) ?? 0 }))
    .filter(({ approved, rejected }) => {
      const decided = approved + rejected;
      return decided >= ROUTINE.decided && approved / decided >= ROUTINE.share;
    });
  if (routine.length === 0) return [];
  const { rules } = (await log.configuration()).policy.document;
  const holding = new Set(rules.filter(({ effect }) => effect === "require_approval").map(({ id }) => id));
  return routine.filter(({ ruleId }) => holding.has(ruleId)).slice(0, LISTED);
}

async function readUnreported({ db }: Gate, from: string): Promise<Overview["unreported"]> {
  const where = { consumedAt: { gte: from } };
  const rows = await db.unreportedAction.findMany({ where, orderBy: { consumedAt: "desc" }, take: LISTED });
  const approvals = await db.approval.findMany({ where: { id: { in: rows.map(({ approvalId }) => approvalId) } } });
  return {
    count: await db.unreportedAction.count({ where }),
    latest: rows.map(({ approvalId, logIndex, consumedAt }) => {
      const { agent = "", capability = "" } = approvals.find(({ id }) => id === approvalId) ?? {};
      return { approvalId, agent, capability, logIndex: Number(logIndex), consumedAt: consumedAt.toISOString() };
    }),
  };
}

/** From the tallies, which nothing proves: these are figures to steer by, not evidence. */
export async function readOverview(gate: Gate, actor: Actor, period: Period): Promise<Overview> {
  authorize(actor, "policy.read");
  const uncounted = await tallyStep(gate);
  const { span, buckets } = PERIODS[period];
  const first = Math.floor(Date.now() / SPAN_MS[span]) - buckets + 1;
  const starts = Array.from({ length: buckets }, (_, at) => new Date((first + at) * SPAN_MS[span]));
  const from = starts[0]!.toISOString();
  const totals = await readTotals(gate, span, from);
  const waits = new Map(totals("wait").map(({ name, count }) => [Number(name), count]));
  return {
    buckets: await readBuckets(gate, span, starts),
    waits: Array.from({ length: WAIT_BANDS.length + 1 }, (_, band) => waits.get(band) ?? 0),
    agents: totals("agent"),
    rules: totals("rule"),
    expiringRules: totals("expired"),
    routineRules: await routineRules(gate, totals),
    unreported: await readUnreported(gate, from),
    uncounted,
  };
}
