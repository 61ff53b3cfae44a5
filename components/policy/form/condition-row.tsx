import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Select } from "@/components/ui/fields";
import { OPERATOR_NAMES, OPERATORS, type OperatorName } from "@/lib/policy/operators";
import { CONTEXT_KEYS } from "@/lib/policy/policy";
import { CompletingField } from "./completing-field";
import { OperandField } from "./operand-field";
import type { ConditionFields } from "./rule-fields";
import { parseLine } from "./value-line";
import { takesList } from "./value-slips";

interface ConditionRowProps {
  number: number;
  condition: ConditionFields;
  /** The catalog's argument paths, each with its known values. */
  known: ReadonlyMap<string, string[]>;
  onChange: (change: Partial<ConditionFields>) => void;
  onRemove: () => void;
}

export function ConditionRow({ number, condition, known, onChange, onRemove }: ConditionRowProps): ReactNode {
  const { source, path, op, not, each, whenMissing, values } = condition;
  const { operand, expects } = OPERATORS[op];

  function changeOperator(next: OperatorName): void {
    // A field for one value shows a list joined, which is then refused, so that no value is dropped unseen.
    const kept = takesList(next) ? values : [values.filter((line) => line.trim()).join(", ")];
    onChange({ op: next, values: kept, not: not && !!OPERATORS[next].operand });
  }

  return (
    <div
      role="group"
      aria-label={`Condition ${number}`}
      className="flex flex-col gap-3 rounded-lg border bg-canvas p-3"
    >
      <div className="grid items-start gap-3 sm:grid-cols-3">
        <CompletingField
          required
          label={source === "args" ? "Argument" : "Context key"}
          hint={`Expected: ${expects}.`}
          value={path}
          choices={source === "args" ? [...known.keys()] : CONTEXT_KEYS}
          onChange={(next) => onChange({ path: next })}
        />
        <Select
          label="Test"
          value={op}

          onChange={(event) => changeOperator(event.target.value as OperatorName)}
        >
          {OPERATOR_NAMES.map((name) => (
            <option key={name} value={name}>
              {not && OPERATORS[name].operand ? OPERATORS[name].invertedLabel : OPERATORS[name].label}
            </option>
          ))}
        </Select>
        <OperandField
          condition={condition}
          knownValues={(source === "args" && known.get(parseLine(path))) || []}
          onChange={onChange}
        />
      </div>
      <div className="grid items-end gap-3 sm:grid-cols-3">
        <Select
          label="Apply to"
          value={each}
          onChange={(event) => onChange({ each: event.target.value as typeof each })}
        >
          <option value="">the value itself</option>
          <option value="all">every item of a list</option>
          <option value="any">some item of a list</option>
        </Select>
        <Select
          label="If it is missing"
          value={whenMissing}
          onChange={(event) => onChange({ whenMissing: event.target.value as typeof whenMissing })}
        >
          <option value="">{op === "absent" ? "match (default)" : "no match (default)"}</option>
          <option value="true">match</option>
          {(op !== "absent" || whenMissing === "false") && <option value="false">no match, on purpose</option>}
        </Select>
        <div className="flex min-h-8 items-center justify-between gap-2">
          <Checkbox
            label="Invert"
            disabled={!operand}
            checked={not}
            onChange={(event) => onChange({ not: event.target.checked })}
          />
          <Button variant="ghost" size="small" aria-label={`Remove condition ${number}`} onClick={onRemove}>
            <Trash2 />
            Remove
          </Button>
        </div>
      </div>
    </div>
  );
}
