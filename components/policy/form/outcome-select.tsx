import type { ReactNode } from "react";
import { Select } from "@/components/ui/fields";
import { OUTCOME_LOOKS } from "@/components/ui/status";
import { OUTCOMES, type Outcome } from "@/lib/contracts/outcome";

export function OutcomeSelect({
  label,
  value,
  onChange,
}: {
  label: string;
  value: Outcome;
  onChange: (outcome: Outcome) => void;
}): ReactNode {
  return (
    <Select label={label} value={value} onChange={(event) => onChange(event.target.value as Outcome)}>
      {OUTCOMES.map((outcome) => (
        <option key={outcome} value={outcome}>
          {OUTCOME_LOOKS[outcome].word}
        </option>
      ))}
    </Select>
  );
}
