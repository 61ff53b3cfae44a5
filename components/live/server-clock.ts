import { useEffect, useSyncExternalStore } from "react";

// The server's time minus `performance.now()`. A reading is already old on arrival, so the largest is the best.
let offset = -Infinity;
let current = -Infinity;
let ticker: ReturnType<typeof setInterval> | undefined;
const listeners = new Set<() => void>();

function tick(): void {
  current = offset + performance.now();
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) ticker = setInterval(tick, 1000);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(ticker);
  };
}

/** The server's time in milliseconds, every second, counted on from `reading`. The device's own clock plays no part. */
export function useServerTime(reading: string): number {
  const read = Date.parse(reading);
  useEffect(() => {
    offset = Math.max(offset, read - performance.now());
    tick();
  }, [read]);
  return useSyncExternalStore(
    subscribe,
    () => Math.max(current, read),
    () => read,
  );
}
