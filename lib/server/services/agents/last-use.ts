// A request only notes the time in memory; a job writes it down. A crash loses a few seconds of that, and nothing else.
import type { Gate } from "../../gate";

const unwritten = new WeakMap<Gate["log"], Map<string, number>>();

export function noteUse(log: Gate["log"], keyHash: string, nowMs: number): void {
  const uses = unwritten.get(log);
  if (uses) uses.set(keyHash, nowMs);
  else unwritten.set(log, new Map([[keyHash, nowMs]]));
}

/** One row at a time, so that it cannot deadlock with a revocation. */
export async function writeLastUses({ db, log }: Gate): Promise<void> {
  const uses = unwritten.get(log) ?? new Map<string, number>();
  for (const [hash, atMs] of [...uses]) {
    await db.$executeRaw`
      UPDATE agent_keys SET last_used_at = greatest(last_used_at, to_timestamp(${atMs / 1000}::float8)) WHERE hash = ${hash}`;
    if (uses.get(hash) === atMs) uses.delete(hash);
  }
}
