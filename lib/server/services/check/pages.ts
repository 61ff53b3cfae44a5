import type { Pace } from "../../log/pace";
import { scanBatches, type StoredBatch } from "../../log/scan";
import { integrityFailure, type LogView } from "../../log/view";

const PAGE_BYTES = 2 * 1024 * 1024;

/** A batch with all of its columns. */
export interface WholeBatch extends StoredBatch {
  readonly count: number;
  readonly hashes: Buffer;
  readonly committedMs: number;
  readonly skewMs: number;
}

interface Columns {
  count: number;
  hashes: string;
  committed: number;
  skew: number;
}

/** The log in runs of whole batches. At a gap, it yields what came before and then throws `integrity_failure`. */
export async function* pagesOf(view: LogView, pace: Pace): AsyncGenerator<WholeBatch[]> {
  let page: StoredBatch[] = [];
  let bytes = 0;
  let failure: { error: unknown } | undefined;
  try {
    for await (const batch of scanBatches(view.db, { from: 0, to: view.head.size, attachments: true, pace })) {
      if (batch.lines.length === 0) throw integrityFailure(`the batch at entry ${batch.firstIndex} was emptied.`);
      page.push(batch);
      bytes += batch.attachments?.length ?? 0;
      if (batch.firstIndex + batch.lines.length - page[0]!.firstIndex < pace.pageEntries && bytes < PAGE_BYTES)
        continue;
      const full = page;
      [page, bytes] = [[], 0];
      yield await withColumns(view, full);
    }
  } catch (error) {
    failure = { error };
  }
  if (page.length > 0) yield await withColumns(view, page);
  if (failure) throw failure.error;
}

async function withColumns({ db }: LogView, page: StoredBatch[]): Promise<WholeBatch[]> {
  const rows = await db.$queryRaw<Columns[]>`
    SELECT count, encode(hashes, 'hex') AS hashes, skew_ms::float8 AS skew,
      (extract(epoch FROM committed_at) * 1000)::float8 AS committed
    FROM log_batches WHERE first_index BETWEEN ${page[0]!.firstIndex}::bigint AND ${page.at(-1)!.firstIndex}::bigint
    ORDER BY first_index`;
  return page.map((batch, at) => {
    const { count, hashes, committed, skew } = rows[at]!;
    return { ...batch, count, hashes: Buffer.from(hashes, "hex"), committedMs: committed, skewMs: skew };
  });
}
