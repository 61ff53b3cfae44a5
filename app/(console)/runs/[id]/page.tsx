import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunView } from "@/components/runs/run-view";
import { requirePage } from "@/lib/server/auth/guards";
import { readRun } from "@/lib/server/services/runs/read-run";
import { orNotFound } from "../../../or-not-found";

export const metadata: Metadata = { title: "Run" };

export default async function RunPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("runs.read");
  const run = await orNotFound(readRun(gate, actor, await params));
  return <RunView key={run.id} run={run} reader={actor} />;
}
