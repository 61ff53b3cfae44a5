import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EntryPage } from "@/components/audit/entry-page";
import { LogCheck } from "@/components/audit/log-check";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { readEntryStory } from "@/lib/server/services/audit/read-entry";
import { admitExportAction } from "../actions";
import { readLastCheck } from "../last-check";
import { drawn } from "../reading";

export const metadata: Metadata = { title: "Log entry" };

export default async function LogEntryPage({ params }: { params: Promise<{ index: string }> }): Promise<ReactNode> {
  const visit = await requirePage("log.read");
  const { gate, actor } = visit;
  const last = await readLastCheck(visit);
  const admitExport = may(actor.roles, "log.export") ? admitExportAction : undefined;
  return drawn(readEntryStory(gate, actor, await params), (shown) => (
    <EntryPage shown={shown} admitExport={admitExport} logCheck={<LogCheck last={last} />} />
  ));
}
