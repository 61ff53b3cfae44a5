"use client";

import { useState, type ReactNode } from "react";
import { Tags } from "@/components/people/tags";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Form, SubmitButton } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/contracts/action";
import type { DestinationSummary, TestResult } from "@/lib/contracts/notifications";
import { CHANNEL_LABELS } from "./channels";
import { DestinationDialog } from "./destination-dialog";

interface DestinationCardProps {
  destination: DestinationSummary;
  staffedGroups: string[];
  actions: Record<"save" | "pause" | "remove", Action<FormData>> & { test: Action<FormData, TestResult> };
}

function Health({ destination: { paused, latest } }: { destination: DestinationSummary }): ReactNode {
  if (paused) return <Badge tone="caution">Paused</Badge>;
  if (!latest?.result) return <Badge>{latest ? "Sending" : "Not tried yet"}</Badge>;
  return latest.state === "delivered" ? <Badge tone="good">Working</Badge> : <Badge tone="danger">Failing</Badge>;
}

export function DestinationCard({ destination, staffedGroups, actions }: DestinationCardProps): ReactNode {
  const { id, name, channel, groups, quietSeconds, paused, host, mail } = destination;
  const [tested, setTested] = useState<TestResult>();
  const unstaffed = groups.filter((group) => !staffedGroups.includes(group));
  return (
    <Card title={name} description={CHANNEL_LABELS[channel]} actions={<Health destination={destination} />}>
      {paused === "gone" && <Notice tone="caution">The receiver answered 410 Gone. Check the URL, then resume.</Notice>}
      {host === null && (
        <Notice tone="danger">This destination was edited in the database. Enter its settings again.</Notice>
      )}
      <Facts>
        <Fact label="Sends to">
          {mail ? `${mail.to.join(", ")} through ${host}${mail.oauth ? ", with OAuth" : ""}` : (host ?? "Nowhere")}
        </Fact>
        <Fact label="Groups">
          {groups.length > 0 ? <Tags names={groups} /> : "Every request"}
          {unstaffed.length > 0 && (
            <p className="mt-1 text-xs text-caution">No reviewer is in {unstaffed.join(", ")}.</p>
          )}
        </Fact>
        <Fact label="Quiet time">{quietSeconds} s</Fact>
      </Facts>
      <div className="flex flex-wrap items-end gap-2">
        <Form action={actions.test} values={{ id }} onSuccess={setTested}>
          <SubmitButton variant="secondary" size="small" onClick={() => setTested(undefined)}>
            Send a test
          </SubmitButton>
        </Form>
        <DestinationDialog destination={destination} staffedGroups={staffedGroups} save={actions.save} />
        <Form action={actions.pause} values={{ id, paused: String(!paused) }}>
          <SubmitButton variant="secondary" size="small">
            {paused ? "Resume" : "Pause"}
          </SubmitButton>
        </Form>
        <FormDialog
          trigger={{ variant: "danger", size: "small", className: "ml-auto", children: "Remove" }}
          title={`Remove ${name}?`}
          description="Its secrets and its history are deleted."
          submitLabel="Remove"
          destructive
          action={actions.remove}
          values={{ id }}
        />
      </div>
      {tested && (
        <Notice
          tone={tested.delivered ? "good" : "danger"}
          title={tested.delivered ? "The test was delivered" : "The test failed"}
        >
          {tested.result}
        </Notice>
      )}
    </Card>
  );
}
