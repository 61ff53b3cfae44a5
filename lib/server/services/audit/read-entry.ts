import type { EntryStory } from "@/lib/contracts/audit";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { searchRow } from "../../log/search-row";
import type { LogView } from "../../log/view";
import { type Actor, authorize, isAllowed } from "../actor";
import { logPosition } from "./position";
import { provedEntryOf, showEntries, showLeaves } from "./show";

/** An agent can add refusals to its request without end. */
const MAX_REFUSALS = 25;

/** An entry, with every other entry about the same request. */
export async function readEntryStory(gate: Gate, actor: Actor, input: { index: string }): Promise<EntryStory> {
  authorize(actor, "log.read");
  const index = parseInput(logPosition, input.index);
  return gate.log.read(async (view) => {
    if (index >= view.head.size) throw new Problem("not_found", `The log has no entry ${index}.`);
    const request = await requestAt(view, index);
    const { related, hasMoreRefusals } = request ? await findRelated(view, request) : NOTHING_RELATED;
    const indexes = [...new Set([index, ...related])].sort((left, right) => left - right);
    const texts = { mayRead: isAllowed(actor, "intentions.read"), isList: false };
    const entries = await showEntries(view, indexes, texts);
    return { checkpoint: view.head.checkpoint, index, entries, hasMoreRefusals, now: view.now };
  });
}

/** A damaged entry cannot say which request it was about, but its search row may. */
async function requestAt(view: LogView, index: number): Promise<string | null | undefined> {
  const [leaf] = await showLeaves(view, [index]);
  const entry = provedEntryOf(view, leaf!);
  return (entry ? searchRow(index, entry) : await view.db.logEntry.findUnique({ where: { index } }))?.request;
}

interface Related {
  related: number[];
  hasMoreRefusals: boolean;
}
const NOTHING_RELATED: Related = { related: [], hasMoreRefusals: false };

async function findRelated({ db, head }: LogView, request: string): Promise<Related> {
  const rows = await db.$queryRaw<{ index: bigint; is_extra: boolean }[]>`
    SELECT index, is_refusal AND place > ${MAX_REFUSALS}::int AS is_extra FROM (
      SELECT index, is_refusal, row_number() OVER (PARTITION BY is_refusal ORDER BY index) AS place
      FROM (SELECT index, type IN ('vote_refused', 'consumption_refused') AS is_refusal
            FROM log_entries WHERE request = ${request}::uuid OFFSET 0) about
      WHERE index >= 0 AND index < ${head.size}::bigint) placed
    WHERE NOT is_refusal OR place <= ${MAX_REFUSALS + 1}::int`;
  return {
    related: rows.filter(({ is_extra }) => !is_extra).map(({ index }) => Number(index)),
    hasMoreRefusals: rows.some(({ is_extra }) => is_extra),
  };
}
