import { useMemo, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { TextArea, TextField } from "@/components/ui/fields";
import type { Vocabulary } from "@/lib/contracts/drafts";
import { CONTEXT_KEYS, DEFAULT_AGENT } from "@/lib/policy/policy";
import { series } from "@/lib/policy/text";
import { CompletingField } from "../form/completing-field";
import { capabilitiesMatching } from "../form/completions";
import type { RequestFaults, RequestFields } from "./request-fields";

interface RequestFormProps {
  request: RequestFields;
  faults: RequestFaults;
  vocabulary: Vocabulary;
  onChange: (request: RequestFields) => void;
}

export function RequestForm({
  request,
  faults,
  vocabulary: { namespaces, agents },
  onChange,
}: RequestFormProps): ReactNode {
  const capabilities = useMemo(() => capabilitiesMatching(namespaces, "*"), [namespaces]);
  const required = capabilities.get(request.capability.trim())?.required_args ?? [];
  const blank = Object.fromEntries(required.map((key) => [key, ""]));
  const inContext = CONTEXT_KEYS.filter((key) => request.context[key] !== undefined);
  const change = (next: Partial<RequestFields>): void => onChange({ ...request, ...next });
  return (
    <>
      <div className="flex flex-col gap-4">
        <CompletingField
          required
          label="Capability"
          error={faults.capability}
          value={request.capability}
          choices={[...capabilities.keys()]}
          onChange={(capability) => change({ capability })}
        />
        <CompletingField
          label="Agent"
          placeholder={DEFAULT_AGENT}
          error={faults.agent}
          value={request.agent}
          choices={agents}
          onChange={(agent) => change({ agent })}
        />
      </div>
      <TextArea
        mono
        label="Arguments"
        rows={Math.min(Math.max(required.length + 2, 4), 12)}
        spellCheck={false}
        placeholder="{}"
        hint={`A JSON object.${required.length > 0 ? ` This capability needs ${series(required, "and")}.` : ""}`}
        error={faults.args}
        value={request.args}
        onChange={(event) => change({ args: event.target.value })}
      />
      {required.length > 0 && request.args.trim() === "" && (
        <Button size="small" className="self-start" onClick={() => change({ args: JSON.stringify(blank, null, 2) })}>
          Start from the required arguments
        </Button>
      )}
      <details>
        <summary className="min-h-6 text-code font-medium">
          Context <span className="font-normal text-muted">{inContext.join(", ")}</span>
        </summary>
        <div className="mt-2 grid gap-3 sm:grid-cols-2">
          {CONTEXT_KEYS.map((key) => (
            <TextField
              key={key}
              mono
              label={key}
              value={request.context[key] ?? ""}
              onChange={(event) => change({ context: { ...request.context, [key]: event.target.value || undefined } })}
            />
          ))}
        </div>
      </details>
    </>
  );
}
