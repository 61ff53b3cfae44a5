import { attachmentDigestOf } from "@/lib/evidence/citations";
import type { Entry } from "@/lib/evidence/entries";
import { digestOfBytes } from "@/lib/json/canonical";
import { parseExactJson } from "@/lib/json/large-integers";
import type { JsonObject } from "@/lib/json/value";
import type { Keys } from "../keys";
import { decrypt } from "./encryption";
import type { ProvedEntry } from "./entries";
import { integrityFailure, type LogView } from "./view";
import { attachmentsPlace } from "./write-batch";

/** What is kept, encrypted, beside an entry. */
interface Attachment {
  /** For a decision, `intention` and `reason`; for other entries, their free text and a `salt`. */
  readonly fields: JsonObject;
  /** The bytes that the entry's digest covers: for a decision, the canonical intention. */
  readonly canonical: string;
}

/** A batch's attachments, a line per entry and an empty line for an entry without one. */
export function decryptAttachments(keys: Keys, firstIndex: number, stored: Uint8Array | null): string[] {
  if (!stored) return [];
  const text = decrypt(keys, attachmentsPlace(firstIndex), stored);
  if (text === undefined) throw integrityFailure(`the encrypted part of the batch at entry ${firstIndex} was altered.`);
  return text.split("\n");
}

/** Null if the entry has no attachment or it is gone. Throws `integrity_failure` if it is not the one logged. */
function openAttachment(index: number, entry: Entry, line: string | undefined): Attachment | null {
  if (!line) return null;
  return { canonical: attachmentText(index, entry, line), fields: parseExactJson(line) as JsonObject };
}

/** The bytes that the entry's digest covers, cut from the line without parsing it. Throws as `openAttachment` does. */
export function attachmentText(index: number, entry: Entry, line: string): string {
  const canonical =
    entry.type === "decision" ? line.slice('{"intention":'.length, line.lastIndexOf(',"reason":')) : line;
  if (digestOfBytes(canonical) !== attachmentDigestOf(entry)) {
    throw integrityFailure(`the text stored beside entry ${index} does not match its digest.`);
  }
  return canonical;
}

/** The attachment of each entry, in order. Each batch is decrypted once. */
export async function readAttachments(
  { db, keys }: LogView,
  entries: readonly Pick<ProvedEntry, "index" | "entry">[],
): Promise<(Attachment | null)[]> {
  const indexes = entries.filter(({ entry }) => attachmentDigestOf(entry)).map(({ index }) => index);
  const batches = await db.$queryRaw<{ first_index: bigint; attachments: Uint8Array | null }[]>`
    SELECT first_index, attachments FROM log_batches WHERE first_index = ANY (ARRAY(
      SELECT (SELECT max(first_index) FROM log_batches WHERE first_index <= index) FROM unnest(${indexes}::bigint[]) AS index))`;
  const lines = new Map<number, string>();
  for (const batch of batches) {
    const first = Number(batch.first_index);
    decryptAttachments(keys, first, batch.attachments).forEach((line, at) => lines.set(first + at, line));
  }
  return entries.map(({ index, entry }) => openAttachment(index, entry, lines.get(index)));
}
