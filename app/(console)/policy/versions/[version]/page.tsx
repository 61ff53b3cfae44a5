import { Download } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { FileView } from "@/components/changes/file-view";
import { RuleList } from "@/components/policy/rule-list";
import { Badge } from "@/components/ui/badge";
import { buttonClasses, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { VersionFacts } from "@/components/versions/version-facts";
import { comparePath, versionPath } from "@/lib/contracts/policy-versions";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { liveVersion, readVersion } from "@/lib/server/services/policy/read-version";
import { orNotFound } from "../../../../or-not-found";
import { wholeNumber } from "../../../../query";

export const metadata: Metadata = { title: "Policy version" };

export default async function VersionPage({ params }: { params: Promise<{ version: string }> }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const version = wholeNumber((await params).version) || notFound();
  const { source, policy, ...summary } = await orNotFound(readVersion(gate, actor, { version }));
  const live = await liveVersion(gate, actor);
  return (
    <>
      <PageHeader
        back={{ href: "/policy/versions", label: "Versions" }}
        title={`Version ${version}`}
        badge={version === live && <Badge tone="good">Live</Badge>}
        actions={
          <>
            <a download href={`${versionPath(version)}/download`} className={buttonClasses()}>
              <Download />
              Download
            </a>
            <ButtonLink href={comparePath(version - 1, version)}>What it changed</ButtonLink>
            {version !== live && (
              <ButtonLink variant="primary" href={comparePath(live, version)}>
                {may(actor.roles, "policy.write") ? "Compare and roll back" : "Compare with live"}
              </ButtonLink>
            )}
          </>
        }
      />
      <Card>
        <VersionFacts version={summary} linksToLog={may(actor.roles, "log.read")} />
      </Card>
      <RuleList policy={policy} />
      <Card flush>
        <FileView label="The file as written" text={source} />
      </Card>
    </>
  );
}
