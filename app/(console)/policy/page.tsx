import { Pencil } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PolicyTabs } from "@/components/changes/policy-tabs";
import { RuleList } from "@/components/policy/rule-list";
import { Starters } from "@/components/policy/starters";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { ShortHash } from "@/components/ui/hash";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import { may } from "@/lib/contracts/roles";
import { bareName } from "@/lib/evidence/actor";
import { requirePage } from "@/lib/server/auth/guards";
import { readDraft } from "@/lib/server/services/drafts/read-draft";
import { ruleHits } from "@/lib/server/services/hits/rule-hits";
import { readVersion } from "@/lib/server/services/policy/read-version";
import { adoptStarterAction } from "./actions";

export const metadata: Metadata = { title: "Policy" };

export default async function PolicyPage({
  searchParams,
}: {
  searchParams: Promise<{ rule?: string; published?: string }>;
}): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const { rule, published } = await searchParams;
  const isAdmin = may(actor.roles, "policy.write");
  const { version, policy, digest, author, publishedAt } = await readVersion(gate, actor);
  const saved = isAdmin ? (await readDraft(gate, actor)).saved : null;
  const facts = (
    <>
      Published by {bareName(author)}, <Time at={publishedAt} /> · <ShortHash value={digest} />
    </>
  );
  return (
    <>
      <PageHeader
        title="Policy"
        badge={version > 0 && <Badge tone="accent">Version {version}</Badge>}
        description={version > 0 ? facts : "Nothing has been published yet, so every request is blocked."}
        actions={
          isAdmin && (
            <ButtonLink href="/policy/edit" variant="primary">
              <Pencil />
              {saved ? "Continue the draft" : "Edit rules"}
            </ButtonLink>
          )
        }
      />
      <PolicyTabs current="rules" />
      {published === `${version}` && <Notice tone="good">Version {version} is live.</Notice>}
      {saved && (
        <Notice tone="neutral">
          A draft has unpublished changes, last saved by {saved.by} at <Time at={saved.at} />.
        </Notice>
      )}
      {isAdmin && version === 0 && <Starters start={adoptStarterAction} />}
      <RuleList policy={policy} hits={await ruleHits(gate, actor)} marked={rule} isEditable={isAdmin} />
    </>
  );
}
