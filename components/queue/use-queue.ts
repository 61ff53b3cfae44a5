import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { useLive, useRedraw } from "@/components/live/live";
import { groupAlike, type PushedRows, withPushed } from "@/lib/approval/queue";
import { QUEUE_PAGE_SIZE } from "@/lib/contracts/approvals";
import type { LiveMessage } from "@/lib/contracts/live";
import type { QueueFilter, QueueItem, QueuePage, Viewer } from "@/lib/contracts/queue";

const MAX_PUSHED = 2000;
const REFILL_DELAY_MS = 1000;
const HOLD_MS = 5000;

/** The page as it is now. The server is asked again only when it runs low or too much has been pushed. */
export function useQueue(
  page: QueuePage,
  filter: QueueFilter,
  viewer: Viewer,
  readsWholeQueue: boolean,
): Pick<QueuePage, "items" | "next" | "pendingCount"> {
  const [pushed, setPushed] = useState<PushedRows>(new Map());
  const [pending, setPending] = useState<LiveMessage["pending"]>();
  const [missedOn, setMissedOn] = useState<QueuePage>();
  const drawn = useRef(page);
  useEffect(() => void (drawn.current = page), [page]);
  useLive(
    useCallback(
      ({ approvals, pending, overflow }) => {
        if (pending) setPending(pending);
        if (overflow) setMissedOn(drawn.current);
        if (approvals) {
          const { items, asOf } = approvals;
          const floor = drawn.current.asOf;
          const added = items.map((item) => [item.id, { item, asOf }] as const);
          setPushed((rows) => new Map([...[...rows].filter(([, row]) => row.asOf > floor), ...added]));
        }
        // Only the count of the whole queue is pushed, so an owner's count needs a redraw.
        return !readsWholeQueue && approvals !== undefined;
      },
      [readsWholeQueue],
    ),
  );
  const { items, next } = useMemo(() => withPushed(page, pushed, filter, viewer), [page, pushed, filter, viewer]);
  const isLow = next !== null && items.length < QUEUE_PAGE_SIZE * 0.6;
  const isOverfull = pushed.size > MAX_PUSHED && [...pushed.values()].every(({ asOf }) => asOf > page.asOf);
  useRedraw(isLow || isOverfull || missedOn === page, page, REFILL_DELAY_MS);
  return { items, next, pendingCount: pending && pending.asOf > page.asOf ? pending.count : page.pendingCount };
}

interface Steady {
  groups: QueueItem[][];
  hold: () => void;
  release: () => void;
}

/** While the pointer moves over the list, no row changes place: those that leave stay, and new ones go last. */
export function useSteadyGroups(items: QueueItem[]): Steady {
  const [held, setHeld] = useState<QueueItem[][]>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const groups = useMemo(() => {
    if (!held) return groupAlike(items);
    const unplaced = new Map(items.map((item) => [item.id, item]));
    const kept = held.map((group) => group.map((item) => unplaced.get(item.id) ?? item));
    for (const { id } of held.flat()) unplaced.delete(id);
    return [...kept, ...groupAlike([...unplaced.values()])];
  }, [held, items]);
  const release = (): void => setHeld(undefined);
  function hold(): void {
    setHeld(held ?? groups);
    clearTimeout(timer.current);
    timer.current = setTimeout(release, HOLD_MS);
  }
  return { groups, hold, release };
}
