"use client";

import { useState, type ReactNode } from "react";
import { Select, TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { RevisionField } from "@/components/ui/revision-field";
import type { Action } from "@/lib/contracts/action";
import { type Channel, CHANNELS, DEFAULT_QUIET_SECONDS, type DestinationSummary } from "@/lib/contracts/notifications";
import { MailFields, SigningSecretField, UrlField } from "./channel-fields";
import { CHANNEL_LABELS } from "./channels";

interface FieldsProps {
  /** Left out to add one. */
  destination?: DestinationSummary;
  staffedGroups: string[];
}

function Fields({ destination, staffedGroups }: FieldsProps): ReactNode {
  const [channel, setChannel] = useState<Channel>(destination?.channel ?? "slack");
  const isStored = Boolean(destination?.host);
  const inUse = staffedGroups.length > 0 ? ` Reviewers are in: ${staffedGroups.join(", ")}.` : "";
  return (
    <>
      <div className="grid auto-cols-fr grid-flow-col gap-4">
        <TextField
          label="Name"
          name="name"
          placeholder="network-team"
          required
          maxLength={64}
          autoComplete="off"
          defaultValue={destination?.name}
        />
        {!destination && (
          <Select label="Channel" defaultValue={channel} onChange={({ target }) => setChannel(target.value as Channel)}>
            {CHANNELS.map((each) => (
              <option key={each} value={each}>
                {CHANNEL_LABELS[each]}
              </option>
            ))}
          </Select>
        )}
      </div>
      <input type="hidden" name="channel" value={channel} />
      {channel === "slack" && <UrlField isStored={isStored} hint="An incoming webhook of a Slack app." />}
      {channel === "webhook" && (
        <>
          <UrlField isStored={isStored} hint="It gets JSON, signed as Standard Webhooks describes." />
          <SigningSecretField isStored={isStored} />
        </>
      )}
      {channel === "email" && <MailFields mail={destination?.mail} />}
      <TextField
        label="Groups"
        name="groups"
        placeholder="Every request"
        hint={`Separate them with commas. Requests open to any reviewer always come here too.${inUse}`}
        defaultValue={destination?.groups.join(", ")}
      />
      <TextField
        label="Quiet time, in seconds"
        name="quietSeconds"
        type="number"
        min={1}
        max={3600}
        required
        hint="Requests that arrive this soon after a message are gathered into one digest."
        defaultValue={destination?.quietSeconds ?? DEFAULT_QUIET_SECONDS}
      />
    </>
  );
}

export function DestinationDialog({ save, ...fields }: FieldsProps & { save: Action<FormData> }): ReactNode {
  const { destination } = fields;
  return (
    <FormDialog
      trigger={destination ? { size: "small", children: "Edit" } : { variant: "primary", children: "Add destination" }}
      title={destination ? `Edit ${destination.name}` : "Add a destination"}
      submitLabel="Save"
      action={save}
      values={destination && { id: destination.id }}
    >
      {destination && <RevisionField revision={destination.revision} />}
      <Fields {...fields} />
    </FormDialog>
  );
}
