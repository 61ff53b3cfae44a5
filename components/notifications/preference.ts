// Whether this browser notifies is kept in its own storage, for each person, and is shared by its tabs.
import { useSyncExternalStore } from "react";

export type BrowserSetting = "unsupported" | "blocked" | "off" | "on";

const keyOf = (email: string): string => `notifications:${email}`;

/** The log position up to which this browser has heard; empty before its first answer. Null while it is off. */
export function readCursor(email: string): string | null {
  return localStorage.getItem(keyOf(email));
}

export function writeCursor(email: string, cursor: string | null): void {
  if (cursor === null) localStorage.removeItem(keyOf(email));
  else localStorage.setItem(keyOf(email), cursor);
  // The browser tells only the other tabs.
  window.dispatchEvent(new Event("storage"));
}

function readSetting(email: string): BrowserSetting {
  if (!("Notification" in window && "locks" in navigator)) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && readCursor(email) !== null ? "on" : "off";
}

function subscribe(onChange: () => void): () => void {
  const listening = new AbortController();
  for (const type of ["storage", "focus"]) window.addEventListener(type, onChange, listening);
  return () => listening.abort();
}

export function useBrowserSetting(email: string): BrowserSetting {
  return useSyncExternalStore(
    subscribe,
    () => readSetting(email),
    () => "off",
  );
}
