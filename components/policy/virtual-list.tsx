"use client";

import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { useCallback, useImperativeHandle, useRef, useState, type ReactNode, type Ref } from "react";

export interface ListHandle {
  reveal(index: number): void;
}

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  keyOf?: (item: Item) => string;
  /** The key of an item that stays drawn when it is scrolled away, as the one with the focus does. */
  keep?: string;
  /** A list that can be told to reveal a row scrolls at any length. */
  ref?: Ref<ListHandle>;
  children: (item: Item) => ReactNode;
}

const ROW_HEIGHT = 62;
/** A short list does not scroll, so that no row is overlooked. */
const SHOWN_WHOLE = 25;

/** A list of any length that draws only the rows in view. It goes in a flush `Card`. */
export function VirtualList<Item>({ label, items, keyOf, keep, ref, children }: VirtualListProps<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState<string>();
  const keyAt = useCallback((index: number) => keyOf?.(items[index] as Item) ?? String(index), [items, keyOf]);
  const rangeExtractor = useCallback(
    (range: Parameters<typeof defaultRangeExtractor>[0]) => {
      const kept = [focused, keep].map((key) => (key ? items.findIndex((_, index) => keyAt(index) === key) : -1));
      return [...new Set([...defaultRangeExtractor(range), ...kept])]
        .filter((index) => index >= 0)
        .sort((a, b) => a - b);
    },
    [focused, keep, items, keyAt],
  );
  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing that it returns is passed to memoised code.
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    getItemKey: keyAt,
    initialRect: { width: 0, height: 900 },
    overscan: 6,
    useFlushSync: false,
    rangeExtractor,
  });
  useImperativeHandle(ref, () => ({ reveal: (index) => virtualizer.scrollToIndex(index) }));
  const rows = virtualizer.getVirtualItems();

  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  const below = virtualizer.range ? items.length - 1 - endIndex : 0;

  return (
    <>
      <div
        ref={scroller}
        role="group"
        aria-label={label}
        tabIndex={0}
        data-scroller
        className={clsx(
          "relative overflow-y-auto -outline-offset-2 [overflow-anchor:none]",
          (ref || items.length > SHOWN_WHOLE) && "max-h-[max(20rem,100dvh-22rem)]",
        )}
      >
        {/* Rows stay in the flow, spaced by margins, so that they cannot overlap before they are measured. */}
        <ol
          className="-mt-px flow-root"
          style={{ paddingBottom: virtualizer.getTotalSize() - (rows.at(-1)?.end ?? 0) }}
        >
          {rows.map(({ key, index, start }, place) => (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              onFocus={() => setFocused(String(key))}
              className="border-t"
              style={{ marginTop: start - (rows[place - 1]?.end ?? 0) }}
            >
              {children(items[index] as Item)}
            </li>
          ))}
        </ol>
      </div>
      {/* Without this, the row after the list would seem to follow the last one in view. */}
      {ref && below > 0 && (
        <div className="pointer-events-none relative">
          <p className="absolute bottom-2 left-1/2 flex w-40 -translate-x-1/2 items-center justify-center gap-1 rounded-full border border-line-strong bg-surface py-1 text-xs font-medium tabular-nums shadow-sm">
            <ArrowDown />
            {below.toLocaleString("en")} more below
          </p>
        </div>
      )}
      {!ref && items.length > SHOWN_WHOLE && (
        <p className="border-t px-4 py-2.5 font-medium">
          Showing {startIndex + 1} to {endIndex + 1} of {items.length.toLocaleString("en")}. Scroll the list for the
          rest.
        </p>
      )}
    </>
  );
}
