import { useState, type PointerEvent as ReactPointerEvent } from "react";

/** Places in the list as it is shown. The dragged row would take the place of the row `over`. */
type Drag = { from: number; over: number };

const EDGE = 48;

function placeAt(scroller: Element, y: number): number | undefined {
  const { top, bottom } = scroller.getBoundingClientRect();
  const within = Math.min(Math.max(y, top + 1), bottom - 1);
  const row = [...scroller.querySelectorAll<HTMLElement>("[data-index]")].find((one) => {
    const box = one.getBoundingClientRect();
    return box.top <= within && within <= box.bottom;
  });
  return row && Number(row.dataset.index);
}

/** Dragging a row of a `VirtualList` by mouse, pen or touch. The list scrolls near its edges, and Escape gives up. */
export function useDrag(
  onDrop: (drag: Drag) => void,
): [Drag | undefined, (event: ReactPointerEvent<HTMLElement>) => void] {
  const [drag, setDrag] = useState<Drag>();

  function start({ button, clientY, currentTarget: handle, pointerId }: ReactPointerEvent<HTMLElement>): void {
    const scroller = handle.closest("[data-scroller]");
    if (button !== 0 || !scroller) return;
    const from = Number(handle.closest<HTMLElement>("[data-index]")?.dataset.index);
    const listening = new AbortController();
    const { signal } = listening;
    let [y, over] = [clientY, from];

    const follow = (): void => {
      if (signal.aborted) return;
      const { top, bottom } = scroller.getBoundingClientRect();
      if (y !== clientY) scroller.scrollTop += (Math.min(y - top - EDGE, 0) + Math.max(y - bottom + EDGE, 0)) / 4;
      const place = placeAt(scroller, y) ?? over;
      if (place !== over) setDrag({ from, over: (over = place) });
      requestAnimationFrame(follow);
    };
    const stop = (): void => {
      listening.abort();
      setDrag(undefined);
    };
    const drop = (event: PointerEvent): void => {
      stop();
      over = placeAt(scroller, event.clientY) ?? over;
      if (over !== from) onDrop({ from, over });
    };

    handle.focus({ preventScroll: true });
    handle.setPointerCapture(pointerId);
    addEventListener("pointermove", (event) => (y = event.clientY), { signal });
    addEventListener("pointerup", drop, { signal });
    addEventListener("pointercancel", stop, { signal });
    addEventListener("keydown", (event) => event.key === "Escape" && stop(), { signal });
    setDrag({ from, over });
    follow();
  }

  return [drag, start];
}
