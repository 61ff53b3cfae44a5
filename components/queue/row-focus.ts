import { type RefObject, useEffect, useRef } from "react";
import { useFocusRescue } from "@/components/ui/use-focus-rescue";

/** The keyboard's place is the focused row itself, never a position that another row could move into. */
export const focusedRow = (): HTMLElement | null => document.activeElement?.closest("[data-request]") ?? null;
export const linkOf = (row: Element | null | undefined): HTMLElement | null | undefined => row?.querySelector("a");
const allRows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("[data-request]")];

let lastReviewed: string | undefined;

/** The queue will open with the keyboard on this request. */
export function returnTo(id: string): void {
  lastReviewed = id;
}

interface RowFocus {
  list: RefObject<HTMLDivElement | null>;
  onFocus: () => void;
  move: (by: 1 | -1) => void;
}

/** When the focused row leaves, the list itself takes the focus, and the next move starts from the gap. */
export function useRowFocus(): RowFocus {
  const list = useRef<HTMLDivElement>(null);
  const gap = useRef(0);
  useFocusRescue(() => list.current?.focus({ preventScroll: true }));
  useEffect(() => {
    if (!lastReviewed) return;
    const link = linkOf(allRows().find(({ dataset }) => dataset.request === lastReviewed));
    (link ?? list.current)?.focus({ preventScroll: !link });
    lastReviewed = undefined;
  }, []);
  return {
    list,
    onFocus() {
      const row = focusedRow();
      if (row) gap.current = allRows().indexOf(row);
    },
    move(by) {
      const [rows, current] = [allRows(), focusedRow()];
      const besideGap = Math.max(0, Math.min(by > 0 ? gap.current : gap.current - 1, rows.length - 1));
      linkOf(rows[current ? rows.indexOf(current) + by : besideGap])?.focus();
    },
  };
}
