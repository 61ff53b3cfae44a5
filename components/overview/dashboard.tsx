import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { OUTCOME_LOOKS, STATE_LOOKS } from "@/components/ui/status";
import { withFilter } from "@/lib/contracts/filter-query";
import { OUTCOMES } from "@/lib/contracts/outcome";
import type { Overview } from "@/lib/contracts/overview";
import { may, type Role } from "@/lib/contracts/roles";
import { RoutineNotice, Unreported } from "./attention";
import { BarList } from "./bar-list";
import { ColumnChart, type Series } from "./column-chart";
import { bandName, figure, medianBand, totalOf } from "./figures";

const DECISIONS: Series[] = OUTCOMES.map((measure) => ({ measure, ...OUTCOME_LOOKS[measure] }));
const VERDICTS: Series[] = (["approved", "expired", "rejected"] as const).map((measure) => ({
  measure,
  ...STATE_LOOKS[measure],
}));

const rulePath = (rule: string): string => `/policy?${new URLSearchParams({ rule })}`;

function Headlines({ buckets, waits, unreported }: Overview): ReactNode {
  const median = medianBand(waits);
  const headlines = {
    Decisions: figure(totalOf(buckets, OUTCOMES)),
    "Median time to decide": median === undefined ? "None yet" : bandName(median),
    "Expired undecided": figure(totalOf(buckets, ["expired"])),
    "No outcome reported": figure(unreported.count),
  };
  return (
    <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
      {Object.entries(headlines).map(([name, value]) => (
        <div key={name} className="rounded-lg border bg-surface px-4 py-3">
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="mt-1 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface DashboardProps {
  overview: Overview;
  span: "hour" | "day";
  roles: readonly Role[];
}

export function Dashboard({ overview, span, roles }: DashboardProps): ReactNode {
  const { buckets, waits, agents, rules, expiringRules, routineRules, unreported } = overview;
  const mayReadLog = may(roles, "log.read");
  return (
    <>
      <Headlines {...overview} />
      {routineRules.map((rule) => (
        <RoutineNotice key={rule.ruleId} rule={rule} mayEdit={may(roles, "policy.write")} />
      ))}
      <div className="grid gap-4 lg:grid-cols-2">
        <Card flush title="Decisions by outcome">
          <ColumnChart label="Decisions" span={span} buckets={buckets} series={DECISIONS} />
        </Card>
        <Card flush title="What became of held requests">
          <ColumnChart label="Held requests" span={span} buckets={buckets} series={VERDICTS} />
        </Card>
        <Card title="Time to decide" description="From the request to the vote that settled it">
          <BarList
            label="Time to decide"
            tone="info"
            bars={waits.map((count, band) => ({ name: bandName(band), count }))}
            empty="Nobody approved or rejected a request in this period."
          />
        </Card>
        <Card
          title="Expiries by rule"
          description={`Nobody decided in time. Approved but not used in time: ${figure(totalOf(buckets, ["unused"]))}`}
        >
          <BarList
            label="Expiries by rule"
            tone="caution"
            bars={expiringRules}
            hrefOf={rulePath}
            empty="No request expired undecided in this period."
          />
        </Card>
        <Card title="Busiest agents">
          <BarList
            label="Busiest agents"
            bars={agents}
            hrefOf={mayReadLog ? (agent) => withFilter("/audit", { agent }) : undefined}
            empty="No agent asked for anything in this period."
          />
        </Card>
        <Card title="Busiest rules">
          <BarList label="Busiest rules" bars={rules} hrefOf={rulePath} empty="No rule matched in this period." />
        </Card>
      </div>
      <Unreported {...unreported} mayReadLog={mayReadLog} />
    </>
  );
}
