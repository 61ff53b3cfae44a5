import { History } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PolicyTabs } from "@/components/changes/policy-tabs";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { CompareForm } from "@/components/versions/compare-form";
import { VersionTable } from "@/components/versions/version-table";
import { requirePage } from "@/lib/server/auth/guards";
import { listVersions } from "@/lib/server/services/policy/read-version";
import { orNotFound } from "../../../or-not-found";
import { type Query, readQuery, wholeNumber } from "../../../query";

export const metadata: Metadata = { title: "Policy versions" };

export default async function VersionsPage({ searchParams }: { searchParams: Query }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const before = wholeNumber((await readQuery(searchParams)).before);
  const { versions, live, next } = await orNotFound(listVersions(gate, actor, { before }));
  return (
    <>
      <PageHeader
        title="Policy"
        description="Every published version stays as it was, and is checked against the log."
      />
      <PolicyTabs current="versions" />
      {live > 1 && <CompareForm from={live - 1} to={live} live={live} />}
      <Card flush>
        {live > 0 ? (
          <VersionTable versions={versions} live={live} />
        ) : (
          <EmptyState
            icon={History}
            title="Nothing has been published"
            action={<ButtonLink href="/policy">Go to the rules</ButtonLink>}
          >
            Until an admin publishes the first version, every request is blocked.
          </EmptyState>
        )}
      </Card>
      <Pager first={before ? "/policy/versions" : null} next={next ? `/policy/versions?before=${next}` : null} />
    </>
  );
}
