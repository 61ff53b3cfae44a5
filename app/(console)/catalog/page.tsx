import { Boxes, SearchX, Upload } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CapabilityTable } from "@/components/catalog/capability-table";
import { CatalogFilters } from "@/components/catalog/catalog-filters";
import { NamespaceList } from "@/components/catalog/namespace-list";
import { OfferCard } from "@/components/catalog/offer-card";
import { UnknownCapabilities } from "@/components/catalog/unknown-capabilities";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { catalogPath } from "@/lib/contracts/catalog";
import { may } from "@/lib/contracts/roles";
import { counted } from "@/lib/policy/text";
import { requirePage } from "@/lib/server/auth/guards";
import { browseCatalog } from "@/lib/server/services/catalog/browse-catalog";
import { unknownCapabilities } from "@/lib/server/services/hits/rule-hits";
import { listOffers } from "@/lib/server/services/offers/list-offers";
import { type Query, readQuery } from "../../query";
import { acceptOfferAction, addCapabilitiesAction, dismissOfferAction, removeNamespaceAction } from "./actions";

export const metadata: Metadata = { title: "Catalog" };

export default async function CatalogPage({ searchParams }: { searchParams: Query }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const { search, namespace, toDefault, after } = await readQuery(searchParams);
  const filter = { search, namespace, toDefault };
  const { namespaces, unruledCount, matchCount, rows, next } = await browseCatalog(gate, actor, { ...filter, after });
  const unknown = await unknownCapabilities(gate, actor);
  const { offers, hasMore } = await listOffers(gate, actor);
  const isAdmin = may(actor.roles, "policy.write");
  const total = namespaces.reduce((sum, { capabilityCount }) => sum + capabilityCount, 0);
  const offerActions = isAdmin ? { accept: acceptOfferAction, dismiss: dismissOfferAction } : undefined;
  const importLink = isAdmin && (
    <ButtonLink href="/catalog/import" variant="primary">
      <Upload />
      Import
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title="Catalog"
        description="What agents may ask for. Anything else is blocked before a rule sees it."
        actions={namespaces.length > 0 && importLink}
      />
      {isAdmin && total > 0 && unruledCount === total && (
        <Notice
          action={
            <ButtonLink href="/policy/edit" size="small">
              Write rules
            </ButtonLink>
          }
        >
          The catalog holds {counted(total, "capability", "capabilities")}. No live rule names any, so all requests are
          blocked.
        </Notice>
      )}
      {offers.map((offer) => (
        <OfferCard key={`${offer.agent} ${offer.namespace} ${offer.part}`} offer={offer} actions={offerActions} />
      ))}
      {hasMore && <p className="text-muted">Older offers appear once these are accepted or dismissed.</p>}
      {unknown.length > 0 && (
        <UnknownCapabilities
          attempts={unknown}
          linksToLog={may(actor.roles, "log.read")}
          add={isAdmin ? addCapabilitiesAction : undefined}
        />
      )}
      {namespaces.length === 0 ? (
        <Card flush>
          <EmptyState icon={Boxes} title="The catalog is empty" action={importLink}>
            Every request is blocked until an admin imports a file that lists the agents’ capabilities.
          </EmptyState>
        </Card>
      ) : (
        <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_18rem]">
          <div className="flex min-w-0 flex-col gap-3">
            <CatalogFilters
              filter={filter}
              namespaces={namespaces.map(({ name }) => name)}
              unruledCount={unruledCount}
            />
            <Card flush title={<span aria-live="polite">{counted(matchCount, "capability", "capabilities")}</span>}>
              {rows.length > 0 ? (
                <CapabilityTable rows={rows} />
              ) : (
                <EmptyState icon={SearchX} heading="h3" title="Nothing matches">
                  Try fewer words or another filter.
                </EmptyState>
              )}
            </Card>
            <Pager first={after ? catalogPath(filter) : null} next={next && catalogPath({ ...filter, after: next })} />
          </div>
          <NamespaceList namespaces={namespaces} remove={isAdmin ? removeNamespaceAction : undefined} />
        </div>
      )}
    </>
  );
}
