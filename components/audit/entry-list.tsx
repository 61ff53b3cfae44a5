"use client";

import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import type { EntryList as List } from "@/lib/contracts/audit";
import { withFilter } from "@/lib/contracts/filter-query";
import type { LogFilter } from "@/lib/contracts/log-filter";
import { EntryTable } from "./entry-table";
import { useEntries } from "./use-entries";
import { useWitness } from "./use-witness";
import { Verification } from "./verification";

interface ListProps {
  list: List;
  filter: LogFilter;
}

function Pages({ list: { entries, hasNewer, hasOlder }, filter }: ListProps): ReactNode {
  if (!hasNewer && !hasOlder) return null;
  const [newest, oldest] = [entries[0], entries.at(-1)];
  return (
    <nav aria-label="Pages" className="flex flex-wrap gap-2">
      {(hasNewer || !newest) && (
        <ButtonLink href={withFilter("/audit", filter)}>
          <ChevronsLeft />
          Newest
        </ButtonLink>
      )}
      {hasNewer && newest && (
        <ButtonLink rel="prev" href={withFilter("/audit", filter, { after: newest.index })}>
          <ChevronLeft />
          Newer
        </ButtonLink>
      )}
      {hasOlder && oldest && (
        <>
          <ButtonLink rel="next" className="ml-auto" href={withFilter("/audit", filter, { before: oldest.index })}>
            Older
            <ChevronRight />
          </ButtonLink>
          <ButtonLink href={withFilter("/audit", filter, { after: -1 })}>
            Oldest
            <ChevronsRight />
          </ButtonLink>
        </>
      )}
    </nav>
  );
}

export function EntryList({ list, filter }: ListProps): ReactNode {
  const witness = useWitness(list.checkpoint);
  const entries = useEntries(list.entries, witness);
  return (
    <>
      <Verification witness={witness} entries={entries} faults={[]} />
      <Card flush>
        {entries.length > 0 ? (
          <EntryTable label="Log entries" entries={entries} />
        ) : (
          <EmptyState icon={SearchX} title="No entry matches">
            Every filter must hold, and names must match exactly. Remove one, or widen the period.
          </EmptyState>
        )}
      </Card>
      <Pages list={list} filter={filter} />
    </>
  );
}
