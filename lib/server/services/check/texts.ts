import { attachmentDigestOf } from "@/lib/evidence/citations";
import type { Gate } from "../../gate";
import { attachmentText, decryptAttachments } from "../../log/attachments";
import { type Erased, isErased, readErased } from "../../log/erasure";
import type { StoredBatch } from "../../log/scan";
import type { LogView } from "../../log/view";
import type { Indexed } from "./batch";
import { Faults, isFinding } from "./faults";

/** Holds the encrypted texts against their digests and against the logged erasures. */
export class TextCheck {
  constructor(
    private readonly gate: Gate,
    private readonly faults: Faults,
    private view: LogView,
    private erased: Erased,
  ) {}

  static async begin(gate: Gate, faults: Faults, view: LogView): Promise<TextCheck> {
    return new TextCheck(gate, faults, view, await erasedIn(view));
  }

  async add(batch: StoredBatch, entries: readonly Indexed[]): Promise<void> {
    const suspicions = new Faults();
    this.#compare(suspicions, batch, entries);
    if (suspicions.count === 0) return;
    // An erasure may have run since the check began, so only a second look, in one snapshot, counts.
    const { attachments } = await this.gate.log.read(async (view) => {
      [this.view, this.erased] = [view, await erasedIn(view)];
      const where = { firstIndex: batch.firstIndex };
      return view.db.logBatch.findUniqueOrThrow({ where, select: { attachments: true } });
    });
    this.#compare(this.faults, { ...batch, attachments }, entries);
  }

  #compare(faults: Faults, { firstIndex, attachments }: StoredBatch, entries: readonly Indexed[]): void {
    let texts: string[];
    try {
      texts = decryptAttachments(this.view.keys, firstIndex, attachments);
    } catch (error) {
      return faults.addError("attachment_changed", firstIndex, error);
    }
    for (const { index, entry } of entries) {
      const text = texts[index - firstIndex];
      if (isErased(this.erased, index)) {
        if (text) faults.add("attachment_not_erased", index, `The erased text of entry ${index} has been put back.`);
      } else if (text) {
        try {
          attachmentText(index, entry, text);
        } catch (error) {
          faults.addError("attachment_changed", index, error);
        }
      } else if (attachmentDigestOf(entry)) {
        const what = entry.type === "decision" ? "intention" : "text";
        faults.add("attachment_missing", index, `The ${what} of entry ${index} was removed with no logged erasure.`);
      }
    }
  }
}

/** If the erasure cannot be proved, the scan reports that in its place. Until then, the blank start is not blamed. */
async function erasedIn(view: LogView): Promise<Erased> {
  return readErased(view).catch(async (error: unknown) => {
    if (!isFinding(error)) throw error;
    const first = await view.db.logBatch.findFirst({
      where: { attachments: { not: null } },
      orderBy: { firstIndex: "asc" },
      select: { firstIndex: true },
    });
    return { to: Number(first?.firstIndex ?? view.head.size), kept: new Set() };
  });
}
