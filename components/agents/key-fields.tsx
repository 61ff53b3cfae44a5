import type { ReactNode } from "react";
import { Select } from "@/components/ui/fields";
import { DEFAULT_KEY_LIFETIME, DEFAULT_OVERLAP } from "@/lib/contracts/agents";

const LIFETIMES = { "7d": "In 7 days", "30d": "In 30 days", "90d": "In 90 days", "365d": "In a year", never: "Never" };
const OVERLAPS = { "0s": "At once", "1h": "In an hour", "1d": "In a day", "7d": "In 7 days" };

function options(labels: Record<string, string>): ReactNode {
  return Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function LifetimeField(): ReactNode {
  return (
    <Select label="The new key expires" name="expiresIn" defaultValue={DEFAULT_KEY_LIFETIME}>
      {options(LIFETIMES)}
    </Select>
  );
}

export function OverlapField({ defaultValue = DEFAULT_OVERLAP }: { defaultValue?: string }): ReactNode {
  return (
    <Select
      label="The old keys stop"
      name="overlap"
      defaultValue={defaultValue}
      hint="Choose “At once” if one has leaked."
    >
      {options(OVERLAPS)}
    </Select>
  );
}
