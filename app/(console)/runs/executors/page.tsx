import { Cable } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AddExecutor, ExecutorTable } from "@/components/runs/executors";
import { RunsHeader } from "@/components/runs/runs-header";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { requirePage } from "@/lib/server/auth/guards";
import { readNamespaces } from "@/lib/server/services/catalog/browse-catalog";
import { listExecutors } from "@/lib/server/services/loop-settings/executors";
import { addExecutorAction, removeExecutorAction } from "../actions";

export const metadata: Metadata = { title: "Executors" };

export default async function ExecutorsPage(): Promise<ReactNode> {
  const { gate, actor } = await requirePage("loop.manage");
  const executors = await listExecutors(gate, actor);
  const namespaces = (await readNamespaces(gate, actor)).map(({ name }) => name);
  return (
    <>
      <RunsHeader tab="executors" />
      <Card
        flush
        title="Executors"
        description="Where a run’s permitted calls go. A model is offered only the namespaces that have one"
        actions={<AddExecutor namespaces={namespaces} executors={executors} add={addExecutorAction} />}
      >
        {executors.length > 0 ? (
          <ExecutorTable executors={executors} remove={removeExecutorAction} />
        ) : (
          <EmptyState icon={Cable} heading="h3" title="No executors yet">
            Add the HTTP endpoint or the MCP server that carries out a namespace’s calls.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
