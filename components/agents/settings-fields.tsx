import type { ReactNode } from "react";
import { Select, TextField } from "@/components/ui/fields";
import type { AgentSettings } from "@/lib/contracts/agents";

type SettingsFieldsProps = Partial<Pick<AgentSettings, "owner" | "scopes">> & {
  /** The emails of the accounts that are not disabled. */
  people: string[];
};

export function AgentSettingsFields({ owner, scopes = [], people }: SettingsFieldsProps): ReactNode {
  return (
    <>
      <Select
        label="Owner"
        name="owner"
        defaultValue={owner ?? ""}
        hint="It acts on this person’s behalf. They cannot approve its requests unless a rule allows it."
      >
        <option value="">None (a service)</option>
        {owner && !people.includes(owner) && <option value={owner}>{owner} (disabled)</option>}
        {people.map((email) => (
          <option key={email}>{email}</option>
        ))}
      </Select>
      <TextField
        label="Scope"
        name="scopes"
        defaultValue={scopes.join(", ")}
        hint="Globs such as support.*, separated by commas. Any other capability is blocked. Empty allows all."
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        mono
      />
    </>
  );
}
