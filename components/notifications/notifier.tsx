"use client";

// Hidden tabs give up the live stream, as a browser allows six connections to a host. So one tab, the holder of a
// lock, keeps a single long poll going for all of them, hidden or not.
import { useEffect } from "react";
import { DEFAULT_QUIET_SECONDS, type News, NEWS_PATH, type Wording } from "@/lib/contracts/notifications";
import { readCursor, useBrowserSetting, writeCursor } from "./preference";

const RETRY_MS = 10_000;
const ANSWER_TIMEOUT_MS = 60_000;

export function show({ title, lines, url }: Omit<Wording, "linkLabel">): void {
  const notification = new Notification(title, { body: lines.join("\n"), icon: "/icon.svg" });
  notification.onclick = () => {
    // In a tab of its own: replacing a review under way could land a vote on another request.
    window.open(new URL(url).pathname, "_blank", "noopener");
    notification.close();
  };
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      signal.removeEventListener("abort", end);
      resolve();
    };
    signal.addEventListener("abort", end);
    setTimeout(end, signal.aborted ? 0 : ms);
  });
}

async function listen(email: string, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      const patience = AbortSignal.any([signal, AbortSignal.timeout(ANSWER_TIMEOUT_MS)]);
      const response = await fetch(`${NEWS_PATH}?cursor=${readCursor(email) ?? ""}`, { signal: patience });
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      const { cursor, wording }: News = await response.json();
      if (readCursor(email) === null) return;
      writeCursor(email, String(cursor));
      if (!wording) continue;
      show(wording);
      await pause(DEFAULT_QUIET_SECONDS * 1000, signal);
    } catch {
      await pause(RETRY_MS, signal);
    }
  }
}

export function Notifier({ email }: { email: string }): null {
  const isOn = useBrowserSetting(email) === "on";
  useEffect(() => {
    if (!isOn) return;
    const leaving = new AbortController();
    const { signal } = leaving;
    // It rejects when this tab leaves before its turn has come.
    navigator.locks.request(`notifier:${email}`, { signal }, () => listen(email, signal)).catch(() => undefined);
    return () => leaving.abort();
  }, [isOn, email]);
  return null;
}
