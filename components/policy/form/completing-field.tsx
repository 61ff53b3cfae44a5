import { useId, type ComponentProps, type ReactNode } from "react";
import { TextField } from "@/components/ui/fields";

type CompletingFieldProps = Omit<ComponentProps<typeof TextField>, "value" | "onChange"> & {
  value: string;
  choices: readonly string[];
  onChange: (value: string) => void;
};

const MAX_OFFERED = 100;

/** A field for a name, which offers the known ones and takes any other. */
export function CompletingField({ value, choices, onChange, ...props }: CompletingFieldProps): ReactNode {
  const id = useId();
  const offered = choices.filter((choice) => choice.toLowerCase().includes(value.toLowerCase())).slice(0, MAX_OFFERED);
  return (
    <>
      <TextField
        mono
        list={id}
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        {...props}
      />
      <datalist id={id}>
        {offered.map((choice) => (
          <option key={choice} value={choice} />
        ))}
      </datalist>
    </>
  );
}
