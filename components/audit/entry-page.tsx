"use client";

import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import type { Action } from "@/lib/contracts/action";
import type { EntryStory } from "@/lib/contracts/audit";
import { CheckList, CHECKS, type NamedCheck } from "./check-marks";
import type { ReadEntry } from "./checks";
import { EntryBytes } from "./entry-bytes";
import { EntryBadges } from "./entry-parts";
import { ExportButton } from "./export-button";
import { FilterLink } from "./filter-link";
import { Identifiers, Intention } from "./request-cards";
import { RuleCard } from "./rule-card";
import { sentenceOf } from "./sentence";
import { type Story, tellStory } from "./story";
import { StorySummary } from "./story-summary";
import { Timeline } from "./timeline";
import { useCitedRule } from "./use-cited-rule";
import { useEntries } from "./use-entries";
import { useWitness, type Witness } from "./use-witness";
import { Verification } from "./verification";

interface Subject {
  witness: Witness;
  entries: ReadEntry[];
  current: ReadEntry;
  logCheck: ReactNode;
}

interface LayoutProps extends Subject {
  /** Checks of the request as a whole. */
  shared: NamedCheck[];
  aside?: ReactNode;
  children: ReactNode;
}

function Layout({ witness, entries, current, logCheck, shared, aside, children }: LayoutProps): ReactNode {
  const faults = shared.flatMap(([, check]) => (check?.status === "failed" ? check.detail : []));
  const isSettled = faults.length > 0 || shared.every(([, check]) => check);
  const own = CHECKS.map(([key, name]): NamedCheck => [name, current.checks?.[key]]);
  return (
    <>
      <Verification witness={witness} entries={entries} faults={isSettled ? faults : undefined} />
      {logCheck}
      <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_23rem]">
        <div className="flex flex-col gap-5">
          {children}
          <EntryBytes entry={current} checkpoint={witness.checkpoint} />
        </div>
        <div className="flex flex-col gap-5">
          <Card title={`Checks of entry ${current.index}`} description="Run in this browser, on the bytes shown" flush>
            <CheckList checks={[...own, ...shared]} />
          </Card>
          {aside}
        </div>
      </div>
    </>
  );
}

function Request({
  story,
  hasMoreRefusals,
  ...subject
}: Subject & { story: Story; hasMoreRefusals: boolean }): ReactNode {
  const { decision, outcome, check } = story;
  const cited = useCitedRule(decision.entry);
  const shared: NamedCheck[] = [
    ["Policy digest", cited?.check],
    ["Story", subject.witness.verdict && check],
  ];
  const everything = <FilterLink filter={{ decision: decision.entry.record.decision_id }}>More refusals</FilterLink>;
  return (
    <Layout {...subject} shared={shared} aside={<Identifiers decision={decision} />}>
      <StorySummary story={story} />
      <Card title="Timeline" actions={hasMoreRefusals && everything} flush>
        <Timeline
          entries={subject.entries}
          current={subject.current.index}
          ending={outcome === "unknown" && <p className="font-medium text-muted">Outcome unknown</p>}
        />
      </Card>
      <RuleCard decision={decision.entry} cited={cited} />
      <Intention decision={decision} />
    </Layout>
  );
}

/** An entry that is about a request must come with that request's decision. */
function checkOrphan({ witness, current: { entry } }: Subject): NamedCheck[] {
  if (!entry || !("decision_id" in entry) || entry.type === "integrity_alarm") return [];
  const detail = "The decision that this entry follows is hidden or cannot be read.";
  return [["Story", witness.verdict && { status: "failed", detail }]];
}

interface EntryPageProps {
  shown: EntryStory;
  /** Only auditors are given it. */
  admitExport?: Action<string>;
  logCheck: ReactNode;
}

export function EntryPage({ shown, admitExport, logCheck }: EntryPageProps): ReactNode {
  const witness = useWitness(shown.checkpoint);
  const entries = useEntries(shown.entries, witness);
  const current = entries.find(({ index }) => index === shown.index)!;
  const story = tellStory(entries, shown.now);
  const subject = { witness, entries, current, logCheck };
  const decision = story?.decision.entry.record.decision_id;
  return (
    <>
      <PageHeader
        back={{ href: "/audit", label: "Audit" }}
        title={`Entry ${current.index}`}
        badge={<EntryBadges entry={current} />}
        description={<MarkedText text={sentenceOf(current.entry)} />}
        actions={
          admitExport &&
          decision && <ExportButton label="Export the evidence" filter={{ decision }} admit={admitExport} />
        }
      />
      {story ? (
        <Request {...subject} story={story} hasMoreRefusals={shown.hasMoreRefusals} />
      ) : (
        <Layout {...subject} shared={checkOrphan(subject)}>
          <Card title="What happened" flush>
            <Timeline entries={entries} current={current.index} />
          </Card>
        </Layout>
      )}
    </>
  );
}
