import type { ReactNode } from "react";
import { Checkbox, TextField } from "@/components/ui/fields";
import { CompletingField } from "./completing-field";
import type { RuleFields } from "./rule-fields";

interface ApprovalFieldsProps {
  fields: RuleFields;
  groups: readonly string[];
  onChange: (change: Partial<RuleFields>) => void;
}

const NUMBERS = [
  ["quorum", "People who must approve"],
  ["ttl", "Seconds to decide"],
  ["use_within", "Seconds to use the approval"],
] as const;

export function ApprovalFields({ fields, groups, onChange }: ApprovalFieldsProps): ReactNode {
  const entered = fields.groups.replace(/[^\s,]*$/, "");
  return (
    <div
      role="group"
      aria-label="Approval"
      className="grid items-start gap-3 rounded-lg border bg-canvas p-3 sm:grid-cols-3"
    >
      <Checkbox
        label="Let the agent's owner approve"
        hint="Turn this on if you work alone. Without it, you cannot approve the requests of your own agents."
        className="sm:col-span-3"
        checked={fields.allow_requester}
        onChange={(event) => onChange({ allow_requester: event.target.checked })}
      />
      {NUMBERS.map(([name, label]) => (
        <TextField
          key={name}
          label={label}
          inputMode="numeric"
          value={fields[name]}
          onChange={(event) => onChange({ [name]: event.target.value })}
        />
      ))}
      <CompletingField
        label="Groups"
        hint="Separated by commas. With none, any reviewer can approve."
        className="sm:col-span-2"
        value={fields.groups}
        choices={groups.map((group) => entered + group)}
        onChange={(next) => onChange({ groups: next })}
      />
      <Checkbox
        label="One from each group"
        className="sm:mt-8"
        checked={fields.each_group}
        onChange={(event) => onChange({ each_group: event.target.checked })}
      />
      <CompletingField
        label="Escalate to"
        hint="If the rule leaves this group out, it must then approve as well."
        value={fields.escalate_to}
        choices={groups}
        onChange={(next) => onChange({ escalate_to: next })}
      />
      <TextField
        label="Seconds until escalation"
        inputMode="numeric"
        value={fields.escalate_after}
        onChange={(event) => onChange({ escalate_after: event.target.value })}
      />
      <Checkbox
        label="Signed with a passkey"
        className="sm:mt-8"
        checked={fields.step_up}
        onChange={(event) => onChange({ step_up: event.target.checked })}
      />
    </div>
  );
}
