import { Workflow } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunTable } from "@/components/runs/run-table";
import { RunWatch } from "@/components/runs/run-watch";
import { RunsHeader } from "@/components/runs/runs-header";
import { StartRun } from "@/components/runs/start-run";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Pager } from "@/components/ui/pager";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { listRuns } from "@/lib/server/services/runs/list-runs";
import { loopStatus } from "@/lib/server/services/runs/loop-status";
import { orNotFound } from "../../or-not-found";
import { type Query, readQuery } from "../../query";
import { startRunAction } from "./actions";

export const metadata: Metadata = { title: "Runs" };

export default async function RunsPage({ searchParams }: { searchParams: Query }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("runs.read");
  const { before } = await readQuery(searchParams);
  const { runs, next } = await orNotFound(listRuns(gate, actor, { before }));
  const mayStart = may(actor.roles, "runs.start");
  return (
    <>
      <RunsHeader tab={may(actor.roles, "loop.manage") ? "runs" : undefined} actions={<RunWatch />} />
      {mayStart && !before && <StartRun status={await loopStatus(gate, actor)} start={startRunAction} />}
      <Card flush>
        {runs.length > 0 ? (
          <RunTable runs={runs} />
        ) : (
          <EmptyState icon={Workflow} title={before ? "No earlier runs" : "No runs yet"}>
            {mayStart ? "Start one here" : "An admin starts one here"}, or an agent does through the API.
          </EmptyState>
        )}
      </Card>
      <Pager first={before ? "/runs" : null} next={next && `/runs?${new URLSearchParams({ before: next })}`} />
    </>
  );
}
