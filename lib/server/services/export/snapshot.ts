import type { LogFilter } from "@/lib/contracts/log-filter";
import { entryOf, type LogLine, type OpenedLine, provenPages, type Snapshot } from "@/lib/evidence/snapshot";
import type { Gate } from "../../gate";
import { readEntries } from "../../log/entries";
import type { Pace } from "../../log/pace";
import { readInclusionProofs } from "../../log/proofs";
import { scanBatches } from "../../log/scan";
import { searchLog } from "../../log/search";
import type { LogView } from "../../log/view";
import { textOpener } from "./texts";

// A page is about a millisecond of work, after which live decisions get their turn.
const PAGE = 64;
const SEARCH_PAGE = 4096;

/** The filter as the log and a manifest state it, or null if it selects everything. */
export function describeFilter(filter: LogFilter): Record<string, string> | null {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return given.length === 0 ? null : Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

export function snapshotOf(gate: Gate, view: LogView, filter: LogFilter, withIntentions: boolean): Snapshot {
  const { db, head } = view;
  const description = describeFilter(filter);
  return {
    head,
    filter: description,
    pages: () => (description ? matchingPages(view, filter, gate.log.pace) : allPages(view, gate.log.pace)),
    prove: (lines) =>
      readInclusionProofs(
        db,
        lines.map(({ index }) => index),
        head.size,
      ),
    intentions: withIntentions ? textOpener(gate, view) : undefined,
  };
}

/** The snapshot's entries one by one, checked as `provenPages` checks them, with their intentions if it has any. */
export async function* openedLines(snapshot: Snapshot): AsyncGenerator<OpenedLine> {
  for await (const page of provenPages(snapshot)) {
    yield* snapshot.intentions?.(page) ?? page.map((line) => ({ index: line.index, entry: entryOf(line) }));
  }
}

async function* allPages({ db, head }: LogView, pace: Pace): AsyncGenerator<LogLine[]> {
  let page: LogLine[] = [];
  for await (const { firstIndex, lines } of scanBatches(db, { from: 0, to: head.size, pace })) {
    for (const [at, text] of lines.entries()) {
      if (page.push({ index: firstIndex + at, text }) < PAGE) continue;
      yield page;
      page = [];
      if (pace.isDue) await pace.giveWay();
    }
  }
  if (page.length > 0) yield page;
}

async function* matchingPages({ db, head }: LogView, filter: LogFilter, pace: Pace): AsyncGenerator<LogLine[]> {
  for (let after = -1; ;) {
    const found = await searchLog(db, filter, { after, before: head.size, order: "oldest", limit: SEARCH_PAGE });
    for (let at = 0; at < found.length; at += PAGE) {
      await pace.giveWay();
      yield await readEntries(db, found.slice(at, at + PAGE));
    }
    if (found.length < SEARCH_PAGE) return;
    after = found.at(-1)!;
  }
}
