import { z } from "zod";
import { AUDIT_PAGE_SIZE, type EntryList } from "@/lib/contracts/audit";
import { type LogFilter, logFilterSchema } from "@/lib/contracts/log-filter";
import { parseInput } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Page, searchLog } from "../../log/search";
import type { LogView } from "../../log/view";
import { type Actor, authorize, isAllowed } from "../actor";
import { describeFilter } from "../export/snapshot";
import { logCursor, logPosition } from "./position";
import { showEntries } from "./show";
import type { TextOptions } from "./show-texts";

const listInput = z.strictObject({
  filter: logFilterSchema,
  before: logPosition.optional(),
  after: logCursor.optional(),
});

/** One keyset page: the matches just before `before`, just after `after`, or else the newest. */
export async function listEntries(gate: Gate, actor: Actor, input: z.input<typeof listInput>): Promise<EntryList> {
  authorize(actor, "log.read");
  const page = parseInput(listInput, input);
  const texts = { mayRead: isAllowed(actor, "intentions.read"), isList: true };
  // One snapshot, or an erasure in between would look like tampering.
  return gate.log.read((view) => readPage(view, page, texts));
}

async function readPage(view: LogView, page: z.output<typeof listInput>, texts: TextOptions): Promise<EntryList> {
  const { filter, before, after } = page;
  const isForward = after !== undefined;
  const found = await findIndexes(view, filter, {
    before: Math.min(before ?? Infinity, view.head.size),
    after,
    order: isForward ? "oldest" : "newest",
    limit: AUDIT_PAGE_SIZE + 1,
  });
  const hasMore = found.length > AUDIT_PAGE_SIZE;
  const indexes = found.slice(0, AUDIT_PAGE_SIZE).sort((left, right) => right - left);
  return {
    checkpoint: view.head.checkpoint,
    entries: await showEntries(view, indexes, texts),
    hasNewer: isForward ? hasMore : before !== undefined && before < view.head.size,
    hasOlder: isForward ? after >= 0 : hasMore,
  };
}

/** Without a filter the positions are counted out, so that removing a search row cannot hide an entry. */
async function findIndexes({ db }: LogView, filter: LogFilter, page: Page): Promise<number[]> {
  if (describeFilter(filter)) return searchLog(db, filter, page);
  const { before, after = -1, order, limit } = page;
  const length = Math.min(limit, before - after - 1);
  return Array.from({ length }, (_, step) => (order === "newest" ? before - 1 - step : after + 1 + step));
}
