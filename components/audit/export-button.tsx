"use client";

import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Checkbox, Select } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { Action, ActionResult } from "@/lib/contracts/action";
import type { ExportFormat } from "@/lib/contracts/export";
import { type FilterField, queryOfFilter } from "@/lib/contracts/filter-query";
import type { LogFilter } from "@/lib/contracts/log-filter";
import { FILTER_LABELS } from "./filter-form";
import { recall } from "./use-witness";

const FORMATS: Record<ExportFormat, { label: string; hint: string }> = {
  bundle: {
    label: "Evidence bundle (zip)",
    hint: "Signed, with the votes and the rules. Its README says how to verify it offline.",
  },
  records: {
    label: "Decision records (zip)",
    hint: "Each decision’s record, with its digest and its signature. No votes.",
  },
  csv: { label: "CSV", hint: "For a spreadsheet. Not signed." },
  jsonl: { label: "JSON lines", hint: "An entry per line. Not signed." },
  ocsf: { label: "OCSF", hint: "An event per line, for a SIEM. Not signed." },
};

/** Posts a plain form, so that the browser streams the answer to disk whatever its size. */
function download(fields: URLSearchParams): void {
  const form = Object.assign(document.createElement("form"), { method: "post", action: "/audit/export" });
  for (const [name, value] of fields) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(form);
  form.submit();
  form.remove();
}

function KeyToHandOver(): ReactNode {
  const memory = recall();
  return (
    memory && (
      <div className="flex flex-col gap-1.5">
        <p className="text-xs text-muted">
          Whoever verifies it needs the log’s key. Send that by another channel.
          {!memory.isConfirmed && " This one came from the server, and you have not confirmed it."}
        </p>
        <CodeBlock text={memory.key} label="key" />
      </div>
    )
  );
}

interface ExportProps {
  filter: LogFilter;
  admit: Action<string>;
  label?: string;
}

export function ExportButton({ filter, admit, label = "Export" }: ExportProps): ReactNode {
  const [format, setFormat] = useState<ExportFormat>("bundle");
  const given = Object.entries(filter).map(([field, value]) => `${FILTER_LABELS[field as FilterField]}: ${value}`);

  async function start(form: FormData): Promise<ActionResult> {
    const fields = queryOfFilter(filter, { format, ...(form.has("intentions") && { intentions: "on" }) });
    const answer = await admit(fields.toString());
    if (answer.ok) download(fields);
    return answer;
  }

  return (
    <FormDialog
      trigger={{
        children: (
          <>
            <Download />
            {label}
          </>
        ),
      }}
      title={`Export ${given.length === 0 ? "the whole log" : filter.decision ? "this request" : "what the filters select"}`}
      description={[...given, "The export is logged under your name."].join(" · ")}
      submitLabel="Download"
      action={start}
    >
      <Select
        label="Format"
        hint={FORMATS[format].hint}
        value={format}
        onChange={({ target }) => setFormat(target.value as ExportFormat)}
      >
        {Object.entries(FORMATS).map(([name, { label: words }]) => (
          <option key={name} value={name}>
            {words}
          </option>
        ))}
      </Select>
      <Checkbox
        name="intentions"
        label="Include intentions"
        hint="Without them, the export shows no argument value, rationale or reviewer’s reason. They may hold personal data or secrets."
      />
      {format === "bundle" && given.length > 0 && (
        <Notice tone="caution" title="A filtered bundle proves inclusion, not completeness">
          It proves that these entries are in the log, and not that none was left out. For that, export the whole log.
        </Notice>
      )}
      {(format === "bundle" || format === "records") && <KeyToHandOver />}
    </FormDialog>
  );
}
