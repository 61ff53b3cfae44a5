import type { ReactNode } from "react";
import { Checkbox, Fieldset, TextField } from "@/components/ui/fields";
import type { Person } from "@/lib/contracts/people";
import { ROLES, type Role } from "@/lib/contracts/roles";

const ROLE_TEXTS: Record<Role, { label: string; hint: string }> = {
  admin: { label: "Admin", hint: "Edits the policy and the catalog; manages agents and people." },
  reviewer: { label: "Reviewer", hint: "Approves and rejects requests." },
  auditor: { label: "Auditor", hint: "Reads and exports the log, intentions included." },
};

export function AccessFields({ roles, groups }: Pick<Person, "roles" | "groups">): ReactNode {
  return (
    <>
      <Fieldset legend="Roles">
        {ROLES.map((role) => (
          <Checkbox key={role} name="roles" value={role} defaultChecked={roles.includes(role)} {...ROLE_TEXTS[role]} />
        ))}
        <p className="text-xs text-muted">With no role, they see only the requests of agents that they own.</p>
      </Fieldset>
      <TextField
        label="Groups"
        name="groups"
        defaultValue={groups.join(", ")}
        placeholder="finance, security"
        hint="Separated by commas. A rule can ask for reviewers from a group."
        autoComplete="off"
      />
    </>
  );
}
