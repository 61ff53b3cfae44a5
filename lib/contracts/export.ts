/** What an export can be. A format with a `file` is that one file; the others are folders. */
export const EXPORT_FORMATS = {
  bundle: { file: null },
  records: { file: null },
  csv: { file: "log.csv" },
  jsonl: { file: "log.jsonl" },
  ocsf: { file: "log.ocsf.jsonl" },
} as const;

export type ExportFormat = keyof typeof EXPORT_FORMATS;
export const EXPORT_FORMAT_NAMES = Object.keys(EXPORT_FORMATS) as ExportFormat[];

/** Each single record is three or four files. A bundle has no limit. */
export const MAX_SINGLE_RECORDS = 10_000;
