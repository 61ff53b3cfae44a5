import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ArgumentsCard } from "@/components/catalog/arguments-card";
import { CoveringRules } from "@/components/catalog/covering-rules";
import { MarkedText } from "@/components/intention/marked-text";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { withFilter } from "@/lib/contracts/filter-query";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { readCapability } from "@/lib/server/services/catalog/browse-catalog";
import { orNotFound } from "../../../or-not-found";
import { type Query, readQuery } from "../../../query";

export const metadata: Metadata = { title: "Capability" };

export default async function CapabilityPage({ searchParams }: { searchParams: Query }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const { name = "" } = await readQuery(searchParams);
  const detail = await orNotFound(readCapability(gate, actor, { name }));
  const { description, tool_name } = detail.capability;
  return (
    <>
      <PageHeader
        back={{ href: "/catalog", label: "Catalog" }}
        title={<code>{name}</code>}
        description={
          tool_name && (
            <>
              The MCP server calls this tool <MarkedText text={tool_name} quoted />.
            </>
          )
        }
        actions={
          <>
            {may(actor.roles, "log.read") && (
              <ButtonLink href={withFilter("/audit", { capability: name })}>Decisions</ButtonLink>
            )}
            {may(actor.roles, "policy.write") && (
              <ButtonLink variant="primary" href={`/policy/edit?${new URLSearchParams({ capability: name })}`}>
                Add a rule
              </ButtonLink>
            )}
          </>
        }
      />
      {detail.schemaIssues.length > 0 && (
        <Notice tone="caution" title="These keywords of the schema are not applied as written">
          <ul>
            {detail.schemaIssues.map(({ pointer, message }, index) => (
              <li key={index} className="wrap-anywhere">
                <MarkedText text={`${pointer} ${message}`} />
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {description && (
        <Card title="Description">
          <p className="wrap-anywhere whitespace-pre-wrap">
            <MarkedText text={description} />
          </p>
        </Card>
      )}
      <CoveringRules detail={detail} />
      <ArgumentsCard capability={detail.capability} />
    </>
  );
}
