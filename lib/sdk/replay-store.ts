/** Remembers which grants have been used. Several processes serving one tool must share one. */
export interface ReplayStore {
  /** Atomically records `id` until at least `keepUntil`. True only for the first caller, like Redis's `SET NX`. */
  claim(id: string, keepUntil: Date): boolean | Promise<boolean>;
}

/** A store for one process. It holds only the grants of the last few minutes. */
export function memoryReplayStore(): ReplayStore {
  const used = new Map<string, number>();
  let nextSweep = 0;
  return {
    claim(id, keepUntil) {
      const now = Date.now();
      if (now >= nextSweep) {
        for (const [old, until] of used) if (until < now) used.delete(old);
        nextSweep = now + 10_000;
      }
      if (used.has(id)) return false;
      used.set(id, keepUntil.getTime());
      return true;
    },
  };
}
