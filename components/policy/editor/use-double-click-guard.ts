import { useEffect } from "react";

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;

/**
 * Drops the second click of a double click on any button without `data-repeatable`. The first click may have deleted a
 * row or closed a dialog, so the second would press whichever button has moved under the pointer.
 */
export function useDoubleClickGuard(): void {
  useEffect(() => {
    let isTouch = false;
    let previous: MouseEvent | undefined;

    // Some touch browsers report `detail` 1 for both taps.
    function isDoubleTap({ timeStamp, clientX, clientY }: MouseEvent): boolean {
      if (!isTouch || !previous || timeStamp - previous.timeStamp > DOUBLE_TAP_MS) return false;
      return Math.hypot(clientX - previous.clientX, clientY - previous.clientY) < DOUBLE_TAP_PIXELS;
    }

    function filterClick(event: MouseEvent): void {
      // A click made by a key or a script has `detail` 0.
      if (event.detail === 0) return;
      const isRepeated = event.detail > 1 || isDoubleTap(event);
      previous = event;
      if (!isRepeated || !(event.target as Element).closest("button:not([data-repeatable])")) return;
      event.preventDefault();
      event.stopPropagation();
    }

    const controller = new AbortController();
    const options = { capture: true, signal: controller.signal };
    addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), options);
    addEventListener("click", filterClick, options);
    return () => controller.abort();
  }, []);
}
