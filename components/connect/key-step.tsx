"use client";

import { useState, type ReactNode } from "react";
import { IssuerNotice } from "@/components/agents/issuer-notice";
import { AgentNameField } from "@/components/agents/name-field";
import { AgentSettingsFields } from "@/components/agents/settings-fields";
import { CodeBlock } from "@/components/ui/code-block";
import { Select } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { useNavigation } from "@/components/ui/use-navigation";
import type { Action } from "@/lib/contracts/action";
import type { IssuedKey } from "@/lib/contracts/agents";
import { getHostScopes, HOST_NAMES, isHostName } from "@/lib/contracts/hosts";
import { type ConnectChoices, connectPath, HOOKS_STACK } from "./location";

interface KeyStepProps {
  choices: ConnectChoices;
  agents: string[];
  viewer: string;
  people: string[];
  publicUrl: string;
  addAgent: Action<FormData, IssuedKey>;
  addKey: Action<FormData, IssuedKey>;
}

/** The key lives in this component's state and nowhere else. */
export function KeyStep({ choices, agents, viewer, people, publicUrl, addAgent, addKey }: KeyStepProps): ReactNode {
  const { agent } = choices;
  const host = choices.stack === HOOKS_STACK ? choices.host : undefined;
  const { navigate } = useNavigation();
  const [issued, setIssued] = useState<IssuedKey>();
  const choose = (changes: Partial<ConnectChoices>): void =>
    void navigate(connectPath({ ...choices, ...changes }), { replace: true, scroll: false });
  function show(key: IssuedKey): void {
    setIssued(key);
    choose({ agent: key.agent });
  }

  if (issued) {
    return (
      <>
        <p role="status">
          Set these where <code>{issued.agent}</code> runs. Copy them now: only the key’s hash is stored.
        </p>
        <CodeBlock
          text={`export COUNTERSIGN_URL=${publicUrl}\nexport COUNTERSIGN_API_KEY=${issued.apiKey}`}
          label="settings"
          testId="settings"
        />
        <IssuerNotice issued={issued} />
      </>
    );
  }
  return (
    <div className="flex max-w-sm flex-col gap-4">
      {agents.length > 0 && (
        <Select label="Agent" value={agent ?? ""} onChange={({ target }) => choose({ agent: target.value })}>
          <option value="">A new agent</option>
          {agents.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      )}
      <Select
        label="Kind"
        value={host ?? ""}
        onChange={({ target: { value } }) =>
          choose(isHostName(value) ? { stack: HOOKS_STACK, host: value } : { stack: "curl" })
        }
      >
        <option value="">Your own code, or an MCP client</option>
        {HOST_NAMES.map((name) => (
          <option key={name} value={name}>
            Coding agent: {name}
          </option>
        ))}
      </Select>
      <Form key={agent} action={agent ? addKey : addAgent} values={agent ? { name: agent } : {}} onSuccess={show}>
        {agent ? (
          <p className="text-muted">Its present keys go on working. If you have one at hand, skip this step.</p>
        ) : (
          <>
            <AgentNameField />
            <AgentSettingsFields
              key={host}
              people={people}
              {...(host && { owner: viewer, scopes: getHostScopes(host) })}
            />
          </>
        )}
        <div>
          <SubmitButton>Create key</SubmitButton>
        </div>
      </Form>
    </div>
  );
}
