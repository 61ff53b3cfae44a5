import type { EntryOf, EntryType } from "@/lib/evidence/entries";
import { type ProvedEntry, proveEntries } from "./entries";
import { searchRows } from "./search";
import { integrityFailure, type LogView } from "./view";

/** The newest entry of a type, found through the search rows and proved from the tree. */
export async function latestEntry<Type extends EntryType>(
  view: LogView,
  type: Type,
  person?: string,
): Promise<ProvedEntry<EntryOf<Type>> | undefined> {
  const found = await searchRows(
    view.db,
    { types: [type], person },
    { before: view.head.size, order: "newest", limit: 1 },
  );
  if (found.length === 0) return undefined;
  const [proved] = await proveEntries(view, found);
  if (proved!.entry.type !== type) throw integrityFailure(`the search row of entry ${found[0]} has the wrong type.`);
  return proved as ProvedEntry<EntryOf<Type>>;
}
