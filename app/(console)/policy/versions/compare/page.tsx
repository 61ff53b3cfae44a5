import type { Metadata } from "next";
import type { ReactNode } from "react";
import { BacktestPanel } from "@/components/backtest/backtest-panel";
import { PolicyDiff } from "@/components/policy/policy-diff";
import { PageHeader } from "@/components/ui/page-header";
import { CompareForm } from "@/components/versions/compare-form";
import { RollBackDialog } from "@/components/versions/roll-back-dialog";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { readNamespaces } from "@/lib/server/services/catalog/browse-catalog";
import { readVocabulary } from "@/lib/server/services/drafts/vocabulary";
import { needsSecondAdmin } from "@/lib/server/services/changes/rule";
import { liveVersion, readVersion } from "@/lib/server/services/policy/read-version";
import { orNotFound } from "../../../../or-not-found";
import { type Query, readQuery, wholeNumber } from "../../../../query";
import { rollBackAction } from "../actions";

export const metadata: Metadata = { title: "Compare versions" };

export default async function ComparePage({ searchParams }: { searchParams: Query }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const query = await readQuery(searchParams);
  const live = await liveVersion(gate, actor);
  const to = await orNotFound(readVersion(gate, actor, { version: wholeNumber(query.to) ?? live }));
  const previous = Math.max(0, to.version - 1);
  const from = await orNotFound(readVersion(gate, actor, { version: wholeNumber(query.from) ?? previous }));
  const namespaces = await readNamespaces(gate, actor);
  const isRollBack = from.version === live && to.version !== live && to.version > 0;
  return (
    <>
      <PageHeader
        back={{ href: "/policy/versions", label: "Versions" }}
        title={`From version ${from.version} to version ${to.version}`}
        description={`Version ${live} is live. Examples use today’s catalog.`}
        actions={
          isRollBack &&
          may(actor.roles, "policy.write") && (
            <RollBackDialog
              version={to.version}
              source={to.source}
              vocabulary={await readVocabulary(gate, actor)}
              live={live}
              waits={await needsSecondAdmin(gate, actor)}
              action={rollBackAction}
            />
          )
        }
      />
      <CompareForm key={`${from.version} ${to.version}`} from={from.version} to={to.version} live={live} />
      <PolicyDiff before={from.policy} after={to.policy} namespaces={namespaces} />
      {isRollBack && may(actor.roles, "log.read") && <BacktestPanel source={to.source} />}
    </>
  );
}
