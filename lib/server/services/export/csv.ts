import { stringify } from "csv-stringify/sync";
import type { OpenedLine } from "@/lib/evidence/snapshot";
import { summarize, SUMMARY_FIELDS } from "./summary";

/** Excel holds 32,767 characters in a cell, and spills a longer one over the rows below. */
const MAX_CELL = 32_000;
const ROWS_AT_ONCE = 64;
// Naming the row delimiter would otherwise leave a lone line feed or carriage return in a value unquoted.
const OPTIONS = { escape_formulas: true, record_delimiter: "windows", quoted_match: /[\r\n;\t]/ } as const;

export async function* csvLines(lines: AsyncIterable<OpenedLine>, withIntentions: boolean): AsyncGenerator<string> {
  // Without a byte-order mark, Excel reads UTF-8 in the local code page.
  yield stringify([[...SUMMARY_FIELDS, "entry", ...(withIntentions ? ["attachment"] : [])]], { ...OPTIONS, bom: true });
  const rows: (string | undefined)[][] = [];
  for await (const line of lines) {
    const summary = summarize(line);
    const row = [...SUMMARY_FIELDS.map((name) => summary[name]), fitCell(JSON.stringify(line.entry))];
    if (withIntentions) row.push(line.attachment === null ? "[erased]" : fitCell(line.attachment ?? ""));
    if (rows.push(row) === ROWS_AT_ONCE) yield stringify(rows.splice(0), OPTIONS);
  }
  yield stringify(rows, OPTIONS);
}

function fitCell(text: string): string {
  if (text.length <= MAX_CELL) return text;
  const notice = `[cut to ${MAX_CELL} of ${text.length} characters; JSON lines and bundles hold it whole]`;
  return `${notice} ${text.slice(0, MAX_CELL).toWellFormed()}`;
}
