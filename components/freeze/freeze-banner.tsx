import { OctagonPause } from "lucide-react";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { RevisionField } from "@/components/ui/revision-field";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import type { Freeze } from "@/lib/contracts/freezes";

/** Only admins are given `unfreeze`. */
export function FreezeBanner({ freezes, unfreeze }: { freezes: Freeze[]; unfreeze?: Action<FormData> }): ReactNode {
  return freezes.map(({ agent, by, at, note, repeats, revision }) => (
    <Notice
      key={`${agent} ${at}`}
      tone="danger"
      icon={OctagonPause}
      title={agent ? `Agent ${agent} is frozen` : "All agents are frozen"}
      action={
        unfreeze && (
          <FormDialog
            trigger={{ size: "small", children: "Resume", "aria-label": `Resume ${agent ?? "all agents"}` }}
            title={`Resume ${agent ?? "all agents"}?`}
            description="The rules decide again. Requests that the freeze cancelled stay cancelled, and any other freeze stays in force."
            submitLabel="Lift the freeze"
            needsConfirmKey
            action={unfreeze}
            values={{ agent: agent ?? "" }}
          >
            <RevisionField revision={revision} />
          </FormDialog>
        )
      }
    >
      {note && (
        <p>
          <MarkedText text={note} />
        </p>
      )}
      <p className="text-xs text-muted">
        By {by} at <Time at={at} />. {agent ? "Its" : "Their"} requests are blocked until an admin resumes.
      </p>
      {repeats.map((repeat, position) => (
        <div key={position} className="mt-1.5">
          {repeat.note && (
            <p>
              <MarkedText text={repeat.note} />
            </p>
          )}
          <p className="text-xs text-muted">
            Added by {repeat.by} at <Time at={repeat.at} />.
          </p>
        </div>
      ))}
    </Notice>
  ));
}
