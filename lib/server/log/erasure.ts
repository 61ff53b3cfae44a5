import { decryptAttachments } from "./attachments";
import { encrypt } from "./encryption";
import { latestEntry } from "./latest";
import type { LogTransaction } from "./transaction";
import type { LogView } from "./view";
import { attachmentsPlace } from "./write-batch";

/** Which texts are gone. Erasure only moves forward, so the newest `texts_erased` entry says it all. */
export interface Erased {
  /** Exclusive, and always the start of a batch. */
  readonly to: number;
  readonly kept: ReadonlySet<number>;
}

export async function readErased(view: LogView): Promise<Erased> {
  const latest = await latestEntry(view, "texts_erased");
  return { to: latest?.entry.to_index ?? 0, kept: new Set(latest?.entry.kept) };
}

export function isErased({ to, kept }: Erased, index: number): boolean {
  return index < to && !kept.has(index);
}

/** Whether a logged erasure covers each entry. `view` must be no older than the read that found a text missing. */
export async function erasedAmong(view: LogView, indexes: readonly number[]): Promise<boolean[]> {
  const erased = await readErased(view);
  return indexes.map((index) => isErased(erased, index));
}

/** Removes the texts that `after` covers and `before` did not. The caller logs it in the same transaction. */
export async function blankAttachments({ db, keys }: LogTransaction, before: Erased, after: Erased): Promise<void> {
  const changing = [...before.kept, ...after.kept].filter((index) => before.kept.has(index) !== after.kept.has(index));
  const mixed = await db.$queryRaw<{ first: bigint }[]>`
    SELECT DISTINCT (SELECT max(first_index) FROM log_batches WHERE first_index <= index) AS first
    FROM unnest(${changing}::bigint[]) AS index`;
  for (const { first } of mixed) {
    const where = { firstIndex: first };
    const { attachments } = await db.logBatch.findUniqueOrThrow({ where, select: { attachments: true } });
    const start = Number(first);
    const lines = decryptAttachments(keys, start, attachments).map((line, at) =>
      isErased(after, start + at) ? "" : line,
    );
    const remaining = lines.some(Boolean) ? encrypt(keys, attachmentsPlace(start), lines.join("\n")) : null;
    await db.logBatch.updateMany({ where, data: { attachments: remaining } });
  }
  await db.$executeRaw`
    UPDATE log_batches SET attachments = NULL
    WHERE first_index >= ${before.to}::bigint AND first_index < ${after.to}::bigint AND attachments IS NOT NULL
      AND first_index <> ALL (${mixed.map(({ first }) => Number(first))}::bigint[])`;
}
