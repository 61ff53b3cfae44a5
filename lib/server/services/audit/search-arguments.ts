import { z } from "zod";
import { AUDIT_PAGE_SIZE, MAX_SEARCHED_LENGTH, type SearchEvent } from "@/lib/contracts/audit";
import { logFilterSchema } from "@/lib/contracts/log-filter";
import { parseInput } from "@/lib/contracts/problem";
import { parseExactJson } from "@/lib/json/large-integers";
import type { Json } from "@/lib/json/value";
import type { Gate } from "../../gate";
import { decryptAttachments } from "../../log/attachments";
import type { Pace } from "../../log/pace";
import { runsOf, scanBatches } from "../../log/scan";
import { searchLog } from "../../log/search";
import type { LogView } from "../../log/view";
import { type Actor, authorize } from "../actor";
import { decisionsIn } from "../export/export-log";
import { showEntries, unlessDamaged } from "./show";

const STEP = 1000;

const searchInput = z.strictObject({
  filter: logFilterSchema,
  value: z.string().trim().min(1, "must not be empty").max(MAX_SEARCHED_LENGTH),
  isWhole: z.boolean().default(false),
  before: z.int().nonnegative().optional(),
});

type Matcher = (text: string) => boolean;

function holds(value: Json, matches: Matcher): boolean {
  if (value === null || typeof value !== "object") return matches(String(value).toLowerCase());
  return Object.values(value).some((inner) => holds(inner, matches));
}

/** Whether each decision's arguments match. One whose intention is erased or damaged is left out. */
async function test(
  { db, keys }: LogView,
  pace: Pace,
  ascending: number[],
  matches: Matcher,
): Promise<Map<number, boolean>> {
  const results = new Map<number, boolean>();
  const testRun = async (run: number[]): Promise<void> => {
    const wanted = new Set(run);
    const range = { from: run[0]!, to: run.at(-1)! + 1, attachments: true, pace };
    for await (const { firstIndex, attachments } of scanBatches(db, range)) {
      const lines = await unlessDamaged(pace.giveWay().then(() => decryptAttachments(keys, firstIndex, attachments)));
      lines?.forEach((line, at) => {
        if (!line || !wanted.has(firstIndex + at)) return;
        const { intention } = parseExactJson(line) as { intention?: { args: Json } };
        if (intention) results.set(firstIndex + at, holds(intention.args, matches));
      });
    }
  };
  for (const run of runsOf(ascending)) await unlessDamaged(testRun(run));
  return results;
}

/**
 * Decrypts the decisions that a filter selects, newest first, until a page of them has a matching argument value.
 * It holds no lock and yields between batches. Stop iterating to cancel.
 */
export async function* searchArguments(gate: Gate, actor: Actor, input: unknown): AsyncGenerator<SearchEvent> {
  authorize(actor, "intentions.read");
  const { filter: asked, value, isWhole, before } = parseInput(searchInput, input);
  const filter = decisionsIn(asked);
  const needle = value.toLowerCase();
  const matches: Matcher = (text) => (isWhole ? text === needle : text.includes(needle));
  const view = await gate.log.view();
  const { size, checkpoint } = view.head;
  const start = Math.min(before ?? size, size);
  const [oldest = start] = await searchLog(view.db, filter, { before: start, order: "oldest", limit: 1 });
  const tally = { searched: 0, unreadable: 0 };

  for (let position = start, room = AUDIT_PAGE_SIZE, isLast = false; !isLast;) {
    const page = await searchLog(view.db, filter, { before: position, order: "newest", limit: STEP });
    const results = await test(view, gate.log.pace, page.toReversed(), matches);
    const found: number[] = [];
    for (const index of page) {
      tally[results.has(index) ? "searched" : "unreadable"]++;
      position = index;
      if (results.get(index) && found.push(index) === room) break;
    }
    room -= found.length;
    const isExhausted = page.length === 0 || position <= oldest;
    isLast = isExhausted || room === 0;
    yield {
      ...tally,
      checkpoint,
      entries: found.length > 0 ? await showEntries(view, found, { mayRead: true, isList: true }) : [],
      done: start - position,
      total: start - oldest,
      next: isExhausted ? null : position,
      isLast,
    };
  }
}
