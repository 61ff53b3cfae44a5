import type { ExportFormat } from "@/lib/contracts/export";
import { filterOfQuery } from "@/lib/contracts/filter-query";
import { Problem } from "@/lib/contracts/problem";
import type { ExportInput } from "@/lib/server/services/export/export-log";

/** The export form's fields: a filter as the list's address spells it, `format` and `intentions`. */
export function exportInputOf(body: string): Required<ExportInput> {
  const fields = new URLSearchParams(body);
  const { filter, errors } = filterOfQuery(fields);
  const faults = Object.entries(errors).map(([field, message]) => `${field}: ${message}`);
  if (faults.length > 0) throw new Problem("invalid_request", faults.join("; "));
  return {
    filter,
    format: (fields.get("format") ?? "bundle") as ExportFormat,
    intentions: fields.get("intentions") === "on",
  };
}
