import { previewOf } from "@/lib/approval/preview";
import { isProblem } from "@/lib/contracts/problem";
import { entryOf } from "@/lib/evidence/snapshot";
import type { JsonObject } from "@/lib/json/value";
import { readAttachments } from "../../log/attachments";
import { readEntries } from "../../log/entries";
import type { LogView } from "../../log/view";

/** An intention may have 4 MiB, so only this many are in memory at once. */
const READ_AT_ONCE = 25;

/**
 * Calls `use` on the arguments of each of these decisions. Gives null for those that are erased or damaged: the review
 * page raises the alarm, and one bad row must not take a list down.
 */
export async function mapArguments<Result>(
  view: LogView,
  indexes: readonly number[],
  use: (args: JsonObject) => Result,
): Promise<(Result | null)[]> {
  const results: (Result | null)[] = [];
  for (let from = 0; from < indexes.length; from += READ_AT_ONCE) {
    const some = indexes.slice(from, from + READ_AT_ONCE);
    try {
      const entries = (await readEntries(view.db, some)).map((line) => ({ index: line.index, entry: entryOf(line) }));
      for (const attachment of await readAttachments(view, entries)) {
        const args = (attachment?.fields.intention as JsonObject | undefined)?.args;
        results.push(args ? use(args as JsonObject) : null);
      }
    } catch (error) {
      if (!isProblem(error) && !(error instanceof SyntaxError)) throw error;
      for (const index of some) results.push(...(some.length > 1 ? await mapArguments(view, [index], use) : [null]));
    }
  }
  return results;
}

export function readPreviews(view: LogView, indexes: readonly number[]): Promise<(string | null)[]> {
  return mapArguments(view, indexes, previewOf);
}
