import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import type { Alarm } from "@/lib/contracts/alarms";

function AlarmList({ alarms }: { alarms: Alarm[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-1.5">
      {alarms.map(({ index, at, subject, message }) => (
        <li key={index}>
          {message}
          <p className="text-xs text-muted">
            <code>{subject}</code> {at && <Time at={at} />}
          </p>
        </li>
      ))}
    </ul>
  );
}

/** `alarms` come newest first. Only admins are given `acknowledge`. */
export function AlarmBanner({ alarms, acknowledge }: { alarms: Alarm[]; acknowledge?: Action<FormData> }): ReactNode {
  if (alarms.length === 0) return null;
  const newest = alarms.find(({ index }) => index !== null);
  return (
    <Notice
      tone="danger"
      icon={ShieldAlert}
      title="Integrity alarm: the database disagrees with the signed log"
      action={
        acknowledge &&
        newest && (
          // Keyed, so that an alarm raised while the dialog is open closes it rather than being acknowledged unseen.
          <FormDialog
            key={newest.index}
            trigger={{ size: "small", children: "Acknowledge" }}
            title="Acknowledge the alarm?"
            description="This hides the banner for everyone and is logged under your name. It repairs nothing: find out who could write to the database."
            submitLabel="I have looked into it"
            needsConfirmKey
            action={acknowledge}
            values={{ throughIndex: String(newest.index) }}
          />
        )
      }
    >
      <AlarmList alarms={alarms.slice(0, 1)} />
      {alarms.length > 1 && (
        <details className="mt-1.5">
          <summary className="mb-1.5 font-medium">{alarms.length - 1} more</summary>
          <AlarmList alarms={alarms.slice(1)} />
        </details>
      )}
      {!acknowledge && <p className="mt-1.5 font-medium">Tell an admin.</p>}
    </Notice>
  );
}
