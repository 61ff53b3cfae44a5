"use client";

import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { OutcomeBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import type { PeriodReport } from "@/lib/contracts/audit";
import type { LogFilter } from "@/lib/contracts/log-filter";
import { ENTRY_TYPES } from "@/lib/evidence/entries";
import { EntryTable } from "../entry-table";
import { inWords } from "../sentence";
import { FilterLink } from "../filter-link";
import { useEntries } from "../use-entries";
import { useWitness } from "../use-witness";
import { Verification } from "../verification";
import { Votes } from "./votes";

function Count({ label, count, filter }: { label: ReactNode; count: number; filter: LogFilter }): ReactNode {
  return (
    <li className="flex break-inside-avoid items-center justify-between gap-3 py-1 tabular-nums">
      <span className="first-letter:uppercase">{label}</span>
      <FilterLink filter={filter}>{count.toLocaleString("en")}</FilterLink>
    </li>
  );
}

function Counts({ report: { period, decisions, others } }: { report: PeriodReport }): ReactNode {
  const columns = "gap-10 sm:columns-2 xl:columns-4";
  return (
    <Card title="Counts" description="From the server’s tallies, which this browser cannot prove. A full export can.">
      <ul aria-label="Decisions" className={columns}>
        {decisions.map(({ outcome, count }) => (
          <Count
            key={outcome}
            label={<OutcomeBadge outcome={outcome} />}
            count={count}
            filter={{ ...period, outcome }}
          />
        ))}
      </ul>
      <ul aria-label="Other entries" className={`${columns} border-t pt-3 empty:hidden`}>
        {ENTRY_TYPES.filter((type) => others[type]).map((type) => (
          <Count key={type} label={inWords(type)} count={others[type]!} filter={{ ...period, types: [type] }} />
        ))}
      </ul>
    </Card>
  );
}

function Listing({
  title,
  shown,
  total,
  children,
}: {
  title: string;
  shown: number;
  total: number;
  children: ReactNode;
}): ReactNode {
  const cut = `Only ${shown} of ${total.toLocaleString("en")} are listed. Choose a shorter period, or export them as CSV.`;
  return (
    <Card title={title} description={shown < total && <strong className="text-caution">{cut}</strong>} flush>
      {shown > 0 ? children : <p className="p-4 text-muted">None in this period.</p>}
    </Card>
  );
}

interface ReportProps {
  report: PeriodReport;
  days: { from: string; to: string };
  reader: string;
  /** The result of the whole-log check. */
  children: ReactNode;
}

export function Report({ report, days, reader, children }: ReportProps): ReactNode {
  const witness = useWitness(report.checkpoint);
  const entries = useEntries(report.entries, witness);
  const votes = entries.filter(({ entry }) => entry?.type === "vote");
  const versions = entries.filter(({ entry }) => entry?.type === "policy_published");
  return (
    <>
      <div>
        <h2 className="text-lg font-semibold">
          Audit report,{" "}
          <span className="whitespace-nowrap">
            {days.from} to {days.to}
          </span>
        </h2>
        <p className="wrap-anywhere text-muted">
          Made for {reader} at <Time at={report.now} />. Days are in UTC.
        </p>
      </div>
      <Verification witness={witness} entries={entries} faults={[]} />
      {children}
      <Counts report={report} />
      <Listing title="Who approved what" shown={votes.length} total={report.others.vote ?? 0}>
        <Votes entries={entries} />
      </Listing>
      <Listing title="Policy changes" shown={versions.length} total={report.others.policy_published ?? 0}>
        <EntryTable label="Policy changes" entries={versions} />
      </Listing>
      <Card title="The log at the time" description="Keep this checkpoint: it exposes any later rollback or rewrite.">
        <Facts>
          <Fact label="Key">
            <code className="text-code">{report.key}</code>
          </Fact>
          <Fact label="Checkpoint">
            <pre className="text-code whitespace-pre-wrap">{report.checkpoint}</pre>
          </Fact>
        </Facts>
      </Card>
    </>
  );
}
