import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { OPERATORS, type OperatorName } from "@/lib/policy/operators";
import { CompletingField } from "./completing-field";
import { getValueContext, type ConditionFields } from "./rule-fields";
import { findLineSlip, formatLine, quoteValue } from "./value-line";
import { ValueList } from "./value-list";
import { takesList } from "./value-slips";

interface OperandFieldProps {
  condition: ConditionFields;
  /** The values that the catalog lists for the argument. */
  knownValues: readonly string[];
  onChange: (change: Partial<ConditionFields>) => void;
}

const LIST_OPERATORS: Partial<Record<OperatorName, OperatorName>> = { eq: "in", ne: "nin" };

/** A test's value or values, with the first slip in them and the two ways to settle it. */
export function OperandField({ condition, knownValues, onChange }: OperandFieldProps): ReactNode {
  const { op, values } = condition;
  if (!OPERATORS[op].operand) return null;
  const choices = knownValues.map((value) => formatLine(value, { op }));
  const context = getValueContext(condition);
  const slips = values.map((line) => findLineSlip(line, context));
  const slipIndex = slips.findIndex(Boolean);
  const slip = slips[slipIndex];
  const error = slip && `${values[slipIndex]?.trim()} ${slip.cause}`;
  const label = slip?.correction?.label;

  /** Applies the shown correction to every line that needs it. */
  function applyCorrection(): void {
    const corrected = values.flatMap((line, index) => {
      const correction = slips[index]?.correction;
      return correction && correction.label === label ? correction.values : line;
    });
    if (corrected.length === 0) corrected.push("");
    onChange({ values: corrected, op: corrected.length > 1 ? (LIST_OPERATORS[op] ?? op) : op });
  }

  function quoteSlips(): void {
    onChange({
      values: values.map((line, index) => (slips[index]?.cause === slip?.cause ? quoteValue(line.trim()) : line)),
    });
  }

  return (
    <div className="flex min-w-0 flex-col gap-1.5 wrap-anywhere">
      {takesList(op) ? (
        <ValueList lines={values} choices={choices} error={error} onChange={(next) => onChange({ values: next })} />
      ) : (
        <CompletingField
          label="Value"
          value={values[0] ?? ""}
          choices={choices}
          error={error}
          onChange={(next) => onChange({ values: [next] })}
        />
      )}
      {slip && (
        <div className="flex flex-wrap gap-1">
          {label && (
            <Button size="small" onClick={applyCorrection}>
              {label}
            </Button>
          )}
          <Button size="small" onClick={quoteSlips}>
            Keep as typed
          </Button>
        </div>
      )}
    </div>
  );
}
