import type { ShownText } from "@/lib/contracts/audit";
import { isProblem } from "@/lib/contracts/problem";
import { canonicalJson } from "@/lib/json/canonical";
import { parseExactJson } from "@/lib/json/large-integers";
import type { JsonObject } from "@/lib/json/value";
import { decryptAttachments } from "../../log/attachments";
import type { LogView } from "../../log/view";

// An intention can be megabytes, and a list has fifty of them.
const LIST_BATCH_BYTES = 1024 * 1024;
const LIST_TEXT_LENGTH = 16 * 1024;

export interface TextOptions {
  readonly mayRead: boolean;
  readonly isList: boolean;
}

interface BatchRow {
  first_index: bigint;
  is_large: boolean | null;
  indexes: bigint[];
  attachments: Uint8Array | null;
}

/** What is stored beside each entry, not yet checked against its digest. An entry that binds no text has `missing`. */
export async function showTexts(view: LogView, indexes: readonly number[], options: TextOptions): Promise<ShownText[]> {
  const batches = await view.db.$queryRaw<BatchRow[]>`
    SELECT first_index, indexes, is_large, CASE WHEN NOT is_large THEN attachments END AS attachments
    FROM (SELECT (SELECT max(first_index) FROM log_batches WHERE first_index <= index) AS first_index,
            array_agg(index) AS indexes FROM unnest(${indexes}::bigint[]) AS index GROUP BY 1) wanted,
      LATERAL (SELECT attachments, ${options.isList}::boolean AND octet_length(attachments) > ${LIST_BATCH_BYTES}::int AS is_large
               FROM log_batches batch WHERE batch.first_index = wanted.first_index OFFSET 0) batch`;
  const texts = new Map<number, ShownText>();
  for (const batch of batches) {
    const lines = linesOf(view, batch);
    for (const index of batch.indexes) {
      const text = Array.isArray(lines) ? showLine(lines[Number(index - batch.first_index)], options) : lines;
      texts.set(Number(index), text);
    }
  }
  return indexes.map((index) => texts.get(index) ?? { state: "missing" });
}

function linesOf({ keys }: LogView, { first_index, is_large, attachments }: BatchRow): string[] | ShownText {
  if (is_large) return { state: "large" };
  try {
    return decryptAttachments(keys, Number(first_index), attachments);
  } catch (error) {
    if (isProblem(error) && error.code === "integrity_failure") return { state: "unreadable" };
    throw error;
  }
}

function showLine(line: string | undefined, { mayRead, isList }: TextOptions): ShownText {
  if (!line) return { state: "missing" };
  if (!mayRead) return { state: "withheld" };
  if (isList && line.length > LIST_TEXT_LENGTH) return { state: "large" };
  const { intention } = parseExactJson(line) as JsonObject;
  return { state: "present", canonical: intention === undefined ? line : canonicalJson(intention) };
}
