import type { ReactNode } from "react";
import type { ButtonProps } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { RevisionField } from "@/components/ui/revision-field";
import type { Action } from "@/lib/contracts/action";
import type { AgentSettings, AgentSummary } from "@/lib/contracts/agents";
import { AgentSettingsFields } from "./settings-fields";

interface SettingsDialogProps {
  agent: AgentSummary;
  /** What the form starts with, in place of the agent's own settings. */
  suggestion?: Pick<AgentSettings, "owner" | "scopes">;
  people: string[];
  trigger: ButtonProps;
  action: Action<FormData>;
}

export function AgentSettingsDialog({ agent, suggestion, people, trigger, action }: SettingsDialogProps): ReactNode {
  const { owner, scopes } = suggestion ?? agent;
  return (
    <FormDialog
      trigger={trigger}
      title={`Owner and scope of ${agent.name}`}
      description="Changing the owner cancels the agent’s open requests. Its keys keep working, so rotate them if the previous owner has one."
      submitLabel="Save"
      action={action}
      values={{ name: agent.name }}
    >
      <RevisionField revision={agent.revisions.settings} />
      <AgentSettingsFields owner={owner} scopes={scopes} people={people} />
    </FormDialog>
  );
}
