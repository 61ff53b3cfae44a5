import type { ReactNode } from "react";
import { AgentSettingsDialog } from "@/components/agents/settings-dialog";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/contracts/action";
import type { AgentSummary } from "@/lib/contracts/agents";
import { getHostScopes, type HostName } from "@/lib/contracts/hosts";

interface MissingSettingsProps {
  agent: AgentSummary;
  host: HostName;
  viewer: string;
  people: string[];
  setAgent: Action<FormData>;
}

/** For an agent that was created before it was chosen as a coding agent. */
export function MissingSettings({ agent, host, viewer, people, setAgent }: MissingSettingsProps): ReactNode {
  const { name, owner, scopes } = agent;
  if (owner && scopes.length > 0) return null;
  return (
    <Notice
      tone="caution"
      title="A coding agent needs an owner and a scope"
      action={
        <AgentSettingsDialog
          agent={agent}
          suggestion={{ owner: owner ?? viewer, scopes: scopes.length > 0 ? scopes : getHostScopes(host) }}
          people={people}
          trigger={{ size: "small", children: "Set them" }}
          action={setAgent}
        />
      }
    >
      {!owner && `Whoever runs ${name} can approve its requests, because it has no owner. `}
      {scopes.length === 0 && `The key of ${name} can ask for every capability in the catalog.`}
    </Notice>
  );
}
