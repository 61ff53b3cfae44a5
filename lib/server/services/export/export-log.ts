import { z } from "zod";
import { EXPORT_FORMAT_NAMES, EXPORT_FORMATS, type ExportFormat, MAX_SINGLE_RECORDS } from "@/lib/contracts/export";
import { type LogFilter, logFilterSchema } from "@/lib/contracts/log-filter";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { EvidenceError } from "@/lib/evidence/error";
import { type Piece, piecesOf } from "@/lib/evidence/pieces";
import { provenPages, type Snapshot } from "@/lib/evidence/snapshot";
import type { Gate } from "../../gate";
import { searchLog } from "../../log/search";
import { integrityFailure, type LogView } from "../../log/view";
import { type Actor, actorName, authorize } from "../actor";
import { raisingAlarm } from "../alarms/raise";
import { bundleOf } from "./bundle";
import { csvLines } from "./csv";
import { jsonLines } from "./json-lines";
import { ocsfLines } from "./ocsf";
import { recordPieces } from "./records";
import { describeFilter, openedLines, snapshotOf } from "./snapshot";

const exportInput = z.strictObject({
  format: z.enum(EXPORT_FORMAT_NAMES).default("bundle"),
  filter: logFilterSchema.default({}),
  intentions: z.boolean().default(false),
});
export type ExportInput = z.input<typeof exportInput>;

/** Refuses what `exportLog` would refuse, and logs nothing. */
export async function admitExport(gate: Gate, actor: Actor, input: ExportInput): Promise<z.output<typeof exportInput>> {
  authorize(actor, "log.export");
  const { format, intentions, filter: asked } = parseInput(exportInput, input);
  if (intentions) authorize(actor, "intentions.read");
  const filter = format === "records" ? decisionsIn(asked) : asked;
  await requireExportable(await gate.log.view(), format, filter);
  return { format, intentions, filter };
}

/**
 * Streams the log, or what a filter selects, as files. The export is logged before its first piece. It is whole only
 * if the stream ends without an error: whoever stores it must throw away what came before one.
 */
export async function* exportLog(gate: Gate, actor: Actor, input: ExportInput): AsyncGenerator<Piece> {
  const { format, intentions, filter } = await admitExport(gate, actor, input);
  const exported = { actor: actorName(actor), format, filter: describeFilter(filter), intentions };
  await gate.log.transact(async (transaction) => transaction.append({ type: "exported", ...exported }));

  const view = await gate.log.view();
  const snapshot = snapshotOf(gate, view, filter, intentions);
  const lines = openedLines(snapshot);
  const { signer } = view.keys;
  const writers: Record<ExportFormat, () => AsyncIterable<Piece>> = {
    bundle: () => bundleOf(view, snapshot, exported.actor),
    records: () => recordPieces(lines, signer),
    csv: () => piecesOf(EXPORT_FORMATS.csv.file, csvLines(lines, intentions)),
    jsonl: () => piecesOf(EXPORT_FORMATS.jsonl.file, jsonLines(lines)),
    ocsf: () => piecesOf(EXPORT_FORMATS.ocsf.file, ocsfLines(lines, signer.key.name)),
  };
  try {
    yield* writers[format]();
  } catch (error) {
    await raisingAlarm(gate, "export", () => explain(error, snapshot));
  }
}

/** The whole log is proved only at its end, so a garbled entry may trip a writer first. Then that is the cause. */
async function explain(error: unknown, snapshot: Snapshot): Promise<never> {
  try {
    if (error instanceof SyntaxError || error instanceof TypeError) {
      for (const pages = provenPages(snapshot); !(await pages.next()).done;);
    }
    throw error;
  } catch (cause) {
    throw cause instanceof EvidenceError ? integrityFailure(cause.message) : cause;
  }
}

export function decisionsIn(filter: LogFilter): LogFilter {
  return { ...filter, types: (filter.types ?? ["decision"]).filter((type) => type === "decision") };
}

/** A table may be empty, but evidence of nothing is refused. */
async function requireExportable({ db, head }: LogView, format: ExportFormat, filter: LogFilter): Promise<void> {
  if (EXPORT_FORMATS[format].file || !describeFilter(filter)) return;
  const limit = format === "records" ? MAX_SINGLE_RECORDS + 1 : 1;
  const { length } = await searchLog(db, filter, { before: head.size, order: "oldest", limit });
  if (length === 0) {
    throw new Problem(
      "not_found",
      `No ${format === "records" ? "decision" : "entry"} matches, so nothing was exported.`,
    );
  }
  if (length > MAX_SINGLE_RECORDS) {
    throw new Problem(
      "too_large",
      `Over ${MAX_SINGLE_RECORDS} decisions match. Narrow the filter, or export a bundle.`,
    );
  }
}
