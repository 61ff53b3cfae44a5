import { useEffect, useEffectEvent } from "react";

/** Calls `rescue` when the focused element has left the page, which would send the keyboard back to the top. */
export function useFocusRescue(rescue: () => void): void {
  const onLost = useEffectEvent(rescue);
  useEffect(() => {
    let focused = document.activeElement;
    const listening = new AbortController();
    document.addEventListener("focusin", () => (focused = document.activeElement), listening);
    const observer = new MutationObserver(() => {
      if (focused?.isConnected === false && document.activeElement === document.body) onLost();
    });
    observer.observe(document.body, { childList: true, subtree: true });
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, []);
}
