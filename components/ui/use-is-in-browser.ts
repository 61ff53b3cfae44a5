import { useSyncExternalStore } from "react";

/** False in the server's drawing of a page, and true once the browser has drawn it for itself. */
export function useIsInBrowser(): boolean {
  return useSyncExternalStore(
    () => () => undefined,
    () => true,
    () => false,
  );
}
