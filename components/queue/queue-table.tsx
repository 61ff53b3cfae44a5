import { ChevronDown, ChevronUp } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { likenessOf } from "@/lib/approval/queue";
import type { QueueItem } from "@/lib/contracts/queue";
import { GROUP_EDGE, QueueRow, type Select, Tick } from "./queue-row";
import { useSteadyGroups } from "./use-queue";

/** A group of more requests than this is folded to its first few. */
const FOLDED_ABOVE = 10;
const SHOWN_OF_A_GROUP = 3;

interface QueueTableProps {
  items: QueueItem[];
  now: string;
  /** The filter, which the review page needs to find the next request. */
  query: string;
  /** Pending requests are grouped; the history is not. */
  isPending: boolean;
  selected: ReadonlySet<string>;
  select: Select | undefined;
}

/** Rows lead to the review page or are ticked by id, so a queue that moves cannot misplace a vote. */
export function QueueTable({ items, now, query, isPending, selected, select }: QueueTableProps): ReactNode {
  const { groups, hold, release } = useSteadyGroups(items);
  const [unfolded, setUnfolded] = useState<readonly string[]>([]);
  const present = new Set(items.map(({ id }) => id));
  const row = (item: QueueItem, isGrouped = false): ReactNode => (
    <QueueRow
      key={item.id}
      {...{ item, now, query, select, isGrouped }}
      showsState={!isPending}
      isGone={!present.has(item.id)}
      isSelected={selected.has(item.id)}
    />
  );

  // One flat list of keyed rows: a row keeps its element, and so the focus, wherever it moves.
  function rowsOf(group: QueueItem[]): ReactNode[] {
    if (group.length === 1) return [row(group[0]!)];
    const first = group[0]!;
    const likeness = likenessOf(first);
    const isUnfolded = unfolded.includes(likeness);
    const ids = group.map(({ id }) => id).filter((id) => present.has(id));
    const name = `${first.capability} from ${first.agent}`;
    const heading = (
      <Tr key={`like ${first.id}`} className={`bg-canvas ${GROUP_EDGE}`}>
        {select && (
          <Tick
            label={`Select all ${name}`}
            isTicked={ids.length > 0 && ids.every((id) => selected.has(id))}
            isDisabled={ids.length === 0}
            onChange={(isTicked) => select(ids, isTicked)}
          />
        )}
        <Td className="text-xs wrap-anywhere text-muted">
          <span className="font-semibold text-ink">{group.length} like requests</span> · {name}
        </Td>
        <Td className="max-md:hidden" />
        <Td className="max-xl:hidden" />
        <Td className="py-0 text-right">
          {group.length > FOLDED_ABOVE && (
            <Button
              size="small"
              variant="ghost"
              className="-mr-2"
              aria-expanded={isUnfolded}
              onClick={() =>
                setUnfolded(isUnfolded ? unfolded.filter((other) => other !== likeness) : [...unfolded, likeness])
              }
            >
              {isUnfolded ? "Fold" : `${group.length - SHOWN_OF_A_GROUP} more`}
              {isUnfolded ? <ChevronUp className="size-3.5" /> : <ChevronDown className="size-3.5" />}
            </Button>
          )}
        </Td>
      </Tr>
    );
    return [
      heading,
      ...group
        .slice(0, isUnfolded || group.length <= FOLDED_ABOVE ? undefined : SHOWN_OF_A_GROUP)
        .map((item) => row(item, true)),
    ];
  }

  return (
    <div onPointerMove={hold} onPointerLeave={release}>
      <Table
        label="Requests"
        className="table-fixed"
        head={
          <>
            {select && (
              <Th className="w-11">
                <span className="sr-only">Select</span>
              </Th>
            )}
            <Th>Request</Th>
            <Th className="w-1/6 max-md:hidden">Rule</Th>
            <Th className="w-36 max-xl:hidden">
              {isPending ? "Waiting for" : <span className="sr-only">Waiting for</span>}
            </Th>
            <Th className={`text-right ${isPending ? "w-24" : "w-32"}`}>{isPending ? "Time left" : "State"}</Th>
          </>
        }
      >
        {isPending ? groups.flatMap(rowsOf) : items.map((item) => row(item))}
      </Table>
    </div>
  );
}
