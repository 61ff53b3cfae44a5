import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AuditHeader } from "@/components/audit/audit-header";
import { EntryBrowser } from "@/components/audit/entry-browser";
import { ExportButton } from "@/components/audit/export-button";
import { FilterForm } from "@/components/audit/filter-form";
import { LogCheck } from "@/components/audit/log-check";
import { Notice } from "@/components/ui/notice";
import { filterOfQuery } from "@/lib/contracts/filter-query";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { listEntries } from "@/lib/server/services/audit/list-entries";
import { admitExportAction } from "./actions";
import { readLastCheck } from "./last-check";
import { drawn, queryOf, type QueryProps } from "./reading";

export const metadata: Metadata = { title: "Audit" };

export default async function AuditPage(props: QueryProps): Promise<ReactNode> {
  const visit = await requirePage("log.read");
  const { gate, actor } = visit;
  const query = await queryOf(props);
  const { filter, errors } = filterOfQuery(query);
  const isValid = Object.keys(errors).length === 0;
  const page = { filter, before: query.get("before") ?? undefined, after: query.get("after") ?? undefined };
  const maySearch = may(actor.roles, "intentions.read");
  const mayExport = isValid && may(actor.roles, "log.export");
  return (
    <>
      <AuditHeader current="/audit" actions={mayExport && <ExportButton filter={filter} admit={admitExportAction} />} />
      <LogCheck last={await readLastCheck(visit)} />
      <FilterForm key={query.toString()} query={query.toString()} />
      {isValid ? (
        await drawn(listEntries(gate, actor, page), (list) => <EntryBrowser {...{ list, filter, maySearch }} />)
      ) : (
        <Notice tone="caution" title="Nothing was searched">
          Correct the filter that is marked above.
        </Notice>
      )}
    </>
  );
}
