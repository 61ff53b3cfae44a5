import type { Db } from "./database";

// Next has its own copy of this module, which must tell the same time.
const shared = ((globalThis as Record<symbol, unknown>)[Symbol.for("countersign.clock")] ??= { offsetMs: 0 }) as {
  offsetMs: number;
};

/** The database's time with no query, so that instances agree on it whatever their own clocks say. */
export function databaseNow(): number {
  return Date.now() + shared.offsetMs;
}

/** The database reads its clock between two readings of ours. The offset moves only as far as that proves it wrong. */
export async function followDatabaseClock(db: Db): Promise<void> {
  const asked = new Date();
  const [row] = await db.$queryRaw<{ now: Date }[]>`SELECT date_trunc('milliseconds', clock_timestamp()) AS now`;
  const offsetAt = (ours: Date): number => row!.now.getTime() - ours.getTime();
  shared.offsetMs = Math.min(Math.max(shared.offsetMs, offsetAt(new Date())), offsetAt(asked));
}
