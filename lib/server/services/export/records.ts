import type { Signer } from "@/lib/evidence/note";
import type { Piece } from "@/lib/evidence/pieces";
import { signRecord } from "@/lib/evidence/record-verify";
import type { OpenedLine } from "@/lib/evidence/snapshot";

/** `lines` must come from a filtered snapshot, which proves each one before it is handed over to be signed. */
export async function* recordPieces(lines: AsyncIterable<OpenedLine>, signer: Signer): AsyncGenerator<Piece> {
  for await (const { entry, attachment } of lines) {
    if (entry.type !== "decision") continue;
    const { text, digest, signature } = signRecord(entry.record, signer);
    const name = encodeURIComponent(entry.record.decision_id);
    yield { path: `${name}.json`, text };
    yield { path: `${name}.digest`, text: `${digest}\n` };
    yield { path: `${name}.sig`, text: `${signature}\n` };
    if (attachment) yield { path: `${name}.intention`, text: attachment };
  }
}
