import { isStep, type Step, STEP_TYPES } from "@/lib/approval/machine";
import type { EntryOf } from "@/lib/evidence/entries";
import { type ProvedEntry, proveEntries } from "./entries";
import { integrityFailure, type LogView } from "./view";

/** The entries that say what became of one request. Refusals, which change nothing, are left out. */
export interface Story {
  readonly decision: ProvedEntry<EntryOf<"decision">>;
  readonly steps: readonly ProvedEntry<Step>[];
  readonly outcome: ProvedEntry<EntryOf<"outcome">> | undefined;
}

const STORY_TYPES: readonly string[] = ["decision", "outcome", ...STEP_TYPES];

/** Found through the search rows, then proved from the signed tree. A request that the log lacks is left out. */
export async function readStories(view: LogView, requests: string[]): Promise<Map<string, Story>> {
  const select = { index: true, type: true, request: true };
  const rows = (await view.db.logEntry.findMany({ where: { request: { in: requests } }, select }))
    .filter(({ index, type }) => index < view.head.size && STORY_TYPES.includes(type))
    .map(({ index, request }) => ({ index: Number(index), request: request!.replaceAll("-", "") }))
    .sort((left, right) => left.index - right.index);
  if (rows.length === 0) return new Map();
  const byRequest = new Map<string, ProvedEntry[]>(rows.map(({ request }) => [request, []]));
  const proved = await proveEntries(
    view,
    rows.map(({ index }) => index),
  );
  proved.forEach((entry, at) => byRequest.get(rows[at]!.request)!.push(entry));
  return new Map([...byRequest].map(([request, entries]) => [request, storyOf(request, entries)]));
}

export async function readStory(view: LogView, request: string): Promise<Story | undefined> {
  return (await readStories(view, [request])).get(request);
}

function storyOf(request: string, [first, ...later]: ProvedEntry[]): Story {
  const decisionId = `dec_${request}`;
  const belongs = later.every(({ entry }) => "decision_id" in entry && entry.decision_id === decisionId);
  if (first?.entry.type !== "decision" || first.entry.record.decision_id !== decisionId || !belongs) {
    throw integrityFailure("the search rows of this request do not match its entries.");
  }
  return {
    decision: first as Story["decision"],
    steps: later.filter((proved): proved is ProvedEntry<Step> => isStep(proved.entry)),
    outcome: later.find((proved): proved is ProvedEntry<EntryOf<"outcome">> => proved.entry.type === "outcome"),
  };
}
