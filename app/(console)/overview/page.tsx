import { ChartColumn } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Dashboard } from "@/components/overview/dashboard";
import { figure, totalOf } from "@/components/overview/figures";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { OUTCOMES } from "@/lib/contracts/outcome";
import { ENDINGS, periodNamed, PERIODS } from "@/lib/contracts/overview";
import { requirePage } from "@/lib/server/auth/guards";
import { readOverview } from "@/lib/server/services/overview/read-overview";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage({
  searchParams,
}: {
  searchParams: Promise<{ period?: unknown }>;
}): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const period = periodNamed((await searchParams).period);
  const { span } = PERIODS[period];
  const overview = await readOverview(gate, actor, period);
  const isQuiet = totalOf(overview.buckets, [...OUTCOMES, ...ENDINGS]) + overview.unreported.count === 0;
  return (
    <>
      <PageHeader title="Overview" description={`By the ${span}, in UTC, including the one under way.`} />
      <Tabs
        label="Period"
        tabs={Object.entries(PERIODS).map(([name, { label }]) => ({
          href: `/overview?period=${name}`,
          label,
          isCurrent: name === period,
        }))}
      />
      {overview.uncounted > 0 && (
        <Notice title="Still counting">
          The newest {figure(overview.uncounted)} entries are not in these figures yet.
        </Notice>
      )}
      {isQuiet ? (
        <Card flush>
          <EmptyState icon={ChartColumn} title="No requests in this period">
            Choose a longer one, or come back once an agent has asked for a decision.
          </EmptyState>
        </Card>
      ) : (
        <Dashboard overview={overview} span={span} roles={actor.roles} />
      )}
    </>
  );
}
