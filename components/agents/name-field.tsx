import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields";

export function AgentNameField(): ReactNode {
  return (
    <TextField
      label="Name"
      name="name"
      hint="Rules and the log use this name, so it cannot change."
      placeholder="support-bot"
      autoComplete="off"
      required
      mono
    />
  );
}
