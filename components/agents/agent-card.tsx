import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { FormDialog } from "@/components/ui/form-dialog";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import { type AgentSummary, describeOwner, describeScopes, type IssuedKey } from "@/lib/contracts/agents";
import { describeRateLimit } from "@/lib/contracts/rate-limit";
import { IssueKey } from "./issue-key";
import { LifetimeField, OverlapField } from "./key-fields";
import { KeyRow } from "./key-row";
import { RateLimitDialog } from "./rate-limit-dialog";
import { AgentSettingsDialog } from "./settings-dialog";

interface AgentCardProps {
  agent: AgentSummary;
  people: string[];
  publicUrl: string;
  actions: {
    addKey: Action<FormData, IssuedKey>;
    rotateKey: Action<FormData, IssuedKey>;
    revokeKey: Action<FormData>;
    revokeAgent: Action<FormData>;
    setAgent: Action<FormData>;
    setRateLimit: Action<FormData, unknown>;
  };
}

export function AgentCard({ agent, people, publicUrl, actions }: AgentCardProps): ReactNode {
  const { name, owner, scopes, isOwnerDisabled, keys, revokedAt, lastDecisionAt, rateLimit, revisions } = agent;
  return (
    <Card
      flush
      title={<code>{name}</code>}
      description={
        <>
          {lastDecisionAt ? (
            <>
              Last request <Time at={lastDecisionAt} />
            </>
          ) : (
            "No requests yet"
          )}
          {rateLimit && !revokedAt && ` · Limited to ${describeRateLimit(rateLimit)}`}
        </>
      }
      actions={
        revokedAt ? (
          <Badge tone="danger">Revoked</Badge>
        ) : (
          <>
            <AgentSettingsDialog
              agent={agent}
              people={people}
              trigger={{ size: "small", children: "Edit", "aria-label": `Edit ${name}` }}
              action={actions.setAgent}
            />
            <IssueKey
              trigger={{ size: "small", children: "Add key", "aria-label": `Add key for ${name}` }}
              title={`Add a key for ${name}?`}
              description="Its other keys keep working as before."
              action={actions.addKey}
              values={{ name }}
              publicUrl={publicUrl}
            >
              <LifetimeField />
            </IssueKey>
            <IssueKey
              trigger={{ size: "small", children: "Rotate", "aria-label": `Rotate the keys of ${name}` }}
              title={`Rotate the keys of ${name}?`}
              description="The old keys and the new one overlap, so that the agent can change over without a pause."
              action={actions.rotateKey}
              values={{ name }}
              publicUrl={publicUrl}
            >
              <OverlapField />
              <LifetimeField />
            </IssueKey>
            <RateLimitDialog
              name={name}
              limit={rateLimit}
              revision={revisions.rateLimit}
              action={actions.setRateLimit}
            />
            <FormDialog
              trigger={{
                size: "small",
                variant: "danger",
                children: "Revoke agent",
                "aria-label": `Revoke agent ${name}`,
              }}
              title={`Revoke ${name}?`}
              description="Its keys stop working at once and its open requests are cancelled. This cannot be undone, and the name cannot be used again."
              submitLabel="Revoke"
              destructive
              action={actions.revokeAgent}
              values={{ name }}
            />
          </>
        )
      }
    >
      <dl className="flex flex-wrap gap-x-6 gap-y-1 border-b px-4 py-2.5 wrap-anywhere">
        <div className="flex flex-wrap items-baseline gap-x-2">
          <dt className="text-muted">Owner</dt>
          <dd>
            {describeOwner(owner)}{" "}
            {isOwnerDisabled && !revokedAt && <Badge tone="danger">Disabled: keys are refused</Badge>}
          </dd>
        </div>
        <div className="flex flex-wrap items-baseline gap-x-2">
          <dt className="text-muted">Scope</dt>
          <dd className={scopes.length > 0 ? "font-mono text-code" : undefined}>{describeScopes(scopes)}</dd>
        </div>
      </dl>
      <ul aria-label={`Keys of ${name}`} className="divide-y">
        {keys.map((key) => (
          <KeyRow key={key.id} agent={name} summary={key} revoke={actions.revokeKey} />
        ))}
      </ul>
    </Card>
  );
}
