import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AuditHeader } from "@/components/audit/audit-header";
import { LogCheck } from "@/components/audit/log-check";
import { PeriodForm } from "@/components/audit/report/period-form";
import { Report } from "@/components/audit/report/report";
import { Notice } from "@/components/ui/notice";
import { isProblem } from "@/lib/contracts/problem";
import { requirePage } from "@/lib/server/auth/guards";
import { readReport } from "@/lib/server/services/audit/read-report";
import { readLastCheck } from "../last-check";
import { drawn, queryOf, type QueryProps } from "../reading";

export const metadata: Metadata = { title: "Audit report" };

function periodOf(query: URLSearchParams): { from: string; to: string } {
  const today = new Date().toISOString().slice(0, 10);
  const to = query.get("to") || today;
  return { from: query.get("from") || `${to.slice(0, 8)}01`, to };
}

export default async function ReportPage(props: QueryProps): Promise<ReactNode> {
  const visit = await requirePage("log.read");
  const days = periodOf(await queryOf(props));
  const reading = readReport(visit.gate, visit.actor, days).catch((error: unknown) => {
    if (isProblem(error) && error.code === "invalid_request") return error.message;
    throw error;
  });
  const body = await drawn(reading, async (report) =>
    typeof report === "string" ? (
      <Notice tone="caution" title="There is no report for this period">
        {report}
      </Notice>
    ) : (
      <Report report={report} days={days} reader={visit.actor.email}>
        <LogCheck last={await readLastCheck(visit)} />
      </Report>
    ),
  );
  return (
    <>
      <div className="flex flex-col gap-5 print:hidden">
        <AuditHeader current="/audit/report" />
        <PeriodForm key={`${days.from} ${days.to}`} {...days} />
      </div>
      {body}
    </>
  );
}
