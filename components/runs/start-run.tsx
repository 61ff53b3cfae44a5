import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Select, TextArea } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/contracts/action";
import { type LoopStatus, MODEL_HELP } from "@/lib/contracts/runs";

function Missing({ model, namespaces, agents }: LoopStatus): ReactNode {
  const link = (href: string, label: string): ReactNode => (
    <ButtonLink size="small" href={href}>
      {label}
    </ButtonLink>
  );
  return (
    <Card title="Before you can start a run">
      {!model && <Notice title="Set a model">{MODEL_HELP}</Notice>}
      {namespaces.length === 0 && (
        <Notice title="Add an executor" action={link("/runs/executors", "Open executors")}>
          No namespace of the catalog has an executor, so a model would have no tools.
        </Notice>
      )}
      {agents.length === 0 && (
        <Notice title="Add an agent" action={link("/agents", "Open agents")}>
          A run acts as an agent, under that agent’s rules. None is active now.
        </Notice>
      )}
    </Card>
  );
}

export function StartRun({ status, start }: { status: LoopStatus; start: Action<FormData> }): ReactNode {
  const { model, namespaces, agents } = status;
  if (!model || namespaces.length === 0 || agents.length === 0) return <Missing {...status} />;
  return (
    <Card
      title="Start a run"
      description={
        <span className="wrap-anywhere">
          Model <code>{model.name}</code> at {model.host}, with the tools of <code>{namespaces.join(", ")}</code>
        </span>
      }
    >
      <Form action={start}>
        <TextArea
          label="Request"
          name="request"
          required
          hint="Write real addresses and names: the model gets tokens for them. You cannot approve the steps of your own run."
        />
        <div className="flex items-end justify-between gap-3">
          <Select label="Act as" name="agent" className="w-64">
            {agents.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          <SubmitButton>
            <Play className="size-3.5" />
            Start run
          </SubmitButton>
        </div>
      </Form>
    </Card>
  );
}
