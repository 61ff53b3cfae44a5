import { Inbox } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ChangeTable } from "@/components/changes/change-table";
import { PolicyTabs } from "@/components/changes/policy-tabs";
import { RuleCard } from "@/components/changes/rule-card";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { listChanges } from "@/lib/server/services/changes/list-changes";
import { secondAdminRule } from "@/lib/server/services/changes/rule";
import { computeRevision } from "@/lib/server/services/stale-edit";
import { type Query, readQuery, wholeNumber } from "../../../query";
import { setRuleAction } from "./actions";

export const metadata: Metadata = { title: "Changes" };

const PATH = "/policy/changes";

export default async function ChangesPage({ searchParams }: { searchParams: Query }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const query = await readQuery(searchParams);
  const open = await listChanges(gate, actor, { before: wholeNumber(query.open) });
  const closed = await listChanges(gate, actor, { closed: true, before: wholeNumber(query.closed) });
  const rule = await secondAdminRule(gate, actor);
  const pager = (list: "open" | "closed", next: number | null): ReactNode => (
    <Pager
      label={`Pages of ${list} changes`}
      first={query[list] ? PATH : null}
      next={next ? `${PATH}?${list}=${next}` : null}
    />
  );
  return (
    <>
      <PageHeader title="Policy" description="Changes that one admin proposes and another must approve." />
      <PolicyTabs current="changes" />
      <Card flush title="Open">
        {open.changes.length > 0 ? (
          <ChangeTable label="Open changes" changes={open.changes} />
        ) : (
          <EmptyState icon={Inbox} heading="h3" title="Nothing is waiting">
            When an admin makes a change that needs a second one, it appears here.
          </EmptyState>
        )}
      </Card>
      {pager("open", open.next)}
      {closed.changes.length > 0 && (
        <Card flush title="Closed">
          <ChangeTable label="Closed changes" changes={closed.changes} />
        </Card>
      )}
      {pager("closed", closed.next)}
      <RuleCard
        rule={rule}
        revision={computeRevision(rule)}
        setRule={may(actor.roles, "policy.write") ? setRuleAction : undefined}
      />
    </>
  );
}
