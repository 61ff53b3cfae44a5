import type { Metadata } from "next";
import type { ReactNode } from "react";
import { OwnerApprovalSetup } from "@/components/agents/owner-approval";
import { KeyStep } from "@/components/connect/key-step";
import { HOOKS_STACK } from "@/components/connect/location";
import { MissingSettings } from "@/components/connect/missing-settings";
import { RequestWatch } from "@/components/connect/request-watch";
import { SnippetStep } from "@/components/connect/snippet-step";
import { STACKS } from "@/components/connect/snippets";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { getHostScopes, HOST_NAMES } from "@/lib/contracts/hosts";
import { requirePage } from "@/lib/server/auth/guards";
import { listAgents, listPossibleOwners } from "@/lib/server/services/agents/list-agents";
import { readOwnerApproval } from "@/lib/server/services/agents/owner-approval";
import { sampleCapability } from "@/lib/server/services/catalog/sample-capability";
import { addAgentAction, addKeyAction, allowOwnerApprovalAction, setAgentAction } from "../agents/actions";

export const metadata: Metadata = { title: "Connect an agent" };

type Query = Promise<Record<string, string | string[] | undefined>>;

export default async function ConnectPage({ searchParams }: { searchParams: Query }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("agents.manage");
  const query = await searchParams;
  const agents = (await listAgents(gate, actor)).filter(({ revokedAt }) => !revokedAt);
  const chosen = agents.find(({ name }) => name === query.agent);
  const agent = chosen?.name;
  const stack = STACKS.find(({ id }) => id === query.stack) ?? STACKS[0]!;
  const host =
    HOST_NAMES.find((name) => name === query.host) ??
    HOST_NAMES.find((name) => getHostScopes(name).some((glob) => chosen?.scopes.includes(glob))) ??
    HOST_NAMES[0];
  const choices = { agent, stack: stack.id, host };
  const owners = { viewer: actor.email, people: await listPossibleOwners(gate, actor) };
  const ownerApproval = agent && (await readOwnerApproval(gate, actor, { agent }));
  return (
    <>
      <PageHeader
        title="Connect an agent"
        description="Make a key, copy the code for your stack, and watch the first request arrive."
        actions={<ButtonLink href="/reference">API reference</ButtonLink>}
      />
      <Card title="1. Make a key">
        <KeyStep
          choices={choices}
          agents={agents.map(({ name }) => name)}
          {...owners}
          publicUrl={gate.publicUrl}
          addAgent={addAgentAction}
          addKey={addKeyAction}
        />
      </Card>
      <Card title="2. Copy the code" flush>
        <SnippetStep
          choices={choices}
          stack={stack}
          capability={await sampleCapability(gate, actor)}
          url={gate.publicUrl}
        >
          {chosen && stack.id === HOOKS_STACK && (
            <MissingSettings agent={chosen} host={host} {...owners} setAgent={setAgentAction} />
          )}
          {ownerApproval && <OwnerApprovalSetup status={ownerApproval} allow={allowOwnerApprovalAction} />}
        </SnippetStep>
      </Card>
      <Card title="3. Watch it arrive" flush>
        {agent ? (
          <RequestWatch key={agent} agent={agent} />
        ) : (
          <p className="p-4 text-muted">Once you have made a key or chosen an agent, its requests appear here.</p>
        )}
      </Card>
    </>
  );
}
