import { attachmentDigestOf } from "@/lib/evidence/citations";
import { entryOf, type LogLine, type OpenedLine } from "@/lib/evidence/snapshot";
import type { Gate } from "../../gate";
import { attachmentText, decryptAttachments } from "../../log/attachments";
import { type Erased, isErased, readErased } from "../../log/erasure";
import { runsOf, scanBatches, type StoredBatch } from "../../log/scan";
import { integrityFailure, type LogView } from "../../log/view";

/**
 * Gives each line the text stored beside it. Intentions can be megabytes each, so they are scanned a few batches at a
 * time. The last batch is kept open, because the next page usually begins inside it.
 */
export function textOpener(
  gate: Gate,
  { db, keys }: LogView,
): (lines: readonly LogLine[]) => AsyncGenerator<OpenedLine> {
  let batch = { first: 0, end: 0, texts: [] as string[] };
  let erased: Erased = { to: 0, kept: new Set() };

  async function requireErased(index: number): Promise<null> {
    // An erasure may have run since the export began.
    if (!isErased(erased, index)) erased = await readErased(await gate.log.view());
    if (isErased(erased, index)) return null;
    throw integrityFailure(`the text of entry ${index} was removed with no logged erasure.`);
  }

  return async function* (lines) {
    let next = 0;
    for (const run of runsOf(lines.map(({ index }) => index))) {
      let scan: ReturnType<typeof scanBatches> | undefined;
      for (const index of run) {
        const entry = entryOf(lines[next++]!);
        if (!attachmentDigestOf(entry)) {
          yield { index, entry };
          continue;
        }
        while (index < batch.first || index >= batch.end) {
          scan ??= scanBatches(db, { from: index, to: run.at(-1)! + 1, attachments: true });
          const { firstIndex: first, lines: held, attachments } = (await scan.next()).value as StoredBatch;
          const end = first + held.length;
          if (index < end) batch = { first, end, texts: decryptAttachments(keys, first, attachments) };
        }
        const stored = batch.texts[index - batch.first];
        yield { index, entry, attachment: stored ? attachmentText(index, entry, stored) : await requireErased(index) };
      }
    }
  };
}
