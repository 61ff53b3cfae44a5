import { Bot } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AgentCard } from "@/components/agents/agent-card";
import { IssueKey } from "@/components/agents/issue-key";
import { AgentNameField } from "@/components/agents/name-field";
import { LifetimeField } from "@/components/agents/key-fields";
import { AgentSettingsFields } from "@/components/agents/settings-fields";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { requirePage } from "@/lib/server/auth/guards";
import { listAgents, listPossibleOwners } from "@/lib/server/services/agents/list-agents";
import {
  addAgentAction,
  addKeyAction,
  revokeAgentAction,
  revokeKeyAction,
  rotateKeyAction,
  setAgentAction,
  setRateLimitAction,
} from "./actions";

export const metadata: Metadata = { title: "Agents" };

const actions = {
  addKey: addKeyAction,
  rotateKey: rotateKeyAction,
  revokeKey: revokeKeyAction,
  revokeAgent: revokeAgentAction,
  setAgent: setAgentAction,
  setRateLimit: setRateLimitAction,
};

export default async function AgentsPage(): Promise<ReactNode> {
  const { gate, actor } = await requirePage("agents.manage");
  const agents = await listAgents(gate, actor);
  const people = await listPossibleOwners(gate, actor);
  agents.sort((one, other) => Number(one.revokedAt !== null) - Number(other.revokedAt !== null));
  return (
    <>
      <PageHeader
        title="Agents"
        description="An agent’s key lets it ask for decisions. It can never approve."
        actions={
          <IssueKey
            trigger={{ variant: "primary", children: "Add agent" }}
            title="Add an agent"
            action={addAgentAction}
            publicUrl={gate.publicUrl}
          >
            <AgentNameField />
            <AgentSettingsFields people={people} />
            <LifetimeField />
          </IssueKey>
        }
      />
      {agents.map((agent) => (
        <AgentCard key={agent.name} agent={agent} people={people} publicUrl={gate.publicUrl} actions={actions} />
      ))}
      {agents.length === 0 && (
        <Card flush>
          <EmptyState icon={Bot} title="No agents yet">
            Add one to get its API key and a first request to try.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
