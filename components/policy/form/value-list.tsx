import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/fields";

interface ValueListProps {
  lines: string[];
  choices: readonly string[];
  error: string | undefined;
  onChange: (lines: string[]) => void;
}

const MAX_OFFERED = 12;

export function ValueList({ lines, choices, error, onChange }: ValueListProps): ReactNode {
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  const offered = choices.filter((choice) => !filled.includes(choice)).slice(0, MAX_OFFERED);
  return (
    <>
      <TextArea
        mono
        required
        label="Values, one on each line"
        rows={Math.min(Math.max(filled.length + 1, 2), 8)}
        spellCheck={false}
        error={error}
        value={lines.join("\n")}
        onChange={(event) => onChange(event.target.value.split("\n"))}
      />
      {offered.length > 0 && (
        <div className="flex flex-wrap gap-1">
          {offered.map((choice) => (
            <Button
              key={choice}
              size="small"
              aria-label={`Add ${choice}`}
              onClick={() => onChange([...filled, choice])}
            >
              + {choice}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
