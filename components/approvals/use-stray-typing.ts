import { useEffect, useEffectEvent, useState } from "react";

export const TYPED_INTO = "textarea, select, input:not([type=checkbox]), [contenteditable]";

function leavesField({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  const submits = key === "Enter" && (ctrlKey || metaKey || target instanceof HTMLInputElement);
  return submits || key === "Escape" || key === "Tab";
}

/**
 * Detects text that is typed outside a field: the field has been removed, or a character is none of `shortcutKeys`.
 * The rest of that text must not run shortcuts, so it is discarded until Esc, Tab or a click. True while that goes on.
 */
export function useStrayTyping(shortcutKeys: readonly string[]): boolean {
  const [isStray, setStray] = useState(false);
  const isShortcut = useEffectEvent((key: string) => shortcutKeys.includes(key));
  useEffect(() => {
    let field: Element | null = null;
    let hasUnknownKey = false;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const isGone = (): boolean => field?.isConnected === false;
    const follow = ({ target }: Event): void => {
      if (!isGone()) field = (target as Element).closest(TYPED_INTO);
    };
    const release = (): void => {
      field = null;
      hasUnknownKey = false;
      setStray(false);
    };
    const onKey = (event: KeyboardEvent): void => {
      const { key } = event;
      if (leavesField(event)) return release();
      follow(event);
      if (field?.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
      hasUnknownKey ||= /^[\p{L}\p{N}]$/u.test(key) && !isShortcut(key);
      if (!(hasUnknownKey || isGone()) || (key.length > 1 && key !== "Enter")) return;
      event.preventDefault();
      event.stopPropagation();
      setStray(true);
    };
    window.addEventListener("keydown", onKey, options);
    window.addEventListener("focusin", follow, options);
    window.addEventListener("pointerdown", release, options);
    return () => listening.abort();
  }, []);
  return isStray;
}
