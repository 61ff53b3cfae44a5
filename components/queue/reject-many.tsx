import type { KeyboardEvent, ReactNode } from "react";
import { Preview } from "@/components/approvals/preview";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import { ShortHash } from "@/components/ui/hash";
import { ImmediateForm } from "@/components/ui/immediate-form";
import { useRouteAction } from "@/components/ui/use-route-action";
import type { Action } from "@/lib/contracts/action";
import { MAX_REASON_LENGTH, REJECT_MANY_PATH } from "@/lib/contracts/approvals";
import type { Rejections, RejectionsResult } from "@/lib/contracts/ballots";
import type { QueueItem } from "@/lib/contracts/queue";
import { counted } from "@/lib/policy/text";

function submitOnCtrlEnter({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent<HTMLTextAreaElement>): void {
  if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
}

interface RejectManyProps {
  /** As they were when the dialog opened, whatever the queue does behind it. */
  requests: QueueItem[];
  onDone: (result: RejectionsResult) => void;
  onClose: () => void;
}

export function RejectMany({ requests, onDone, onClose }: RejectManyProps): ReactNode {
  const reject = useRouteAction<Rejections, RejectionsResult>(REJECT_MANY_PATH);
  const action: Action<FormData, RejectionsResult> = (form) =>
    reject({
      requests: requests.map(({ id, intentionHash }) => ({ id, intentionHash })),
      reason: form.get("reason") as string,
      suggestion: form.get("suggestion") as string,
    });
  return (
    <Dialog
      title={`Reject ${counted(requests.length, "request")}?`}
      description="Each gets a vote of its own, bound to its hash."
      onClose={onClose}
    >
      <ImmediateForm action={action} onSuccess={onDone}>
        {(isPending) => (
          <>
            <TextArea
              label="Reason"
              name="reason"
              rows={2}
              hint="The agents can read it."
              maxLength={MAX_REASON_LENGTH}
              required
              onKeyDown={submitOnCtrlEnter}
            />
            <TextArea
              label="Suggested change"
              name="suggestion"
              rows={2}
              hint="Optional."
              onKeyDown={submitOnCtrlEnter}
              maxLength={MAX_REASON_LENGTH}
            />
            <ul aria-label="Requests to reject" className="divide-y rounded-md border">
              {requests.map(({ id, capability, agent, intentionHash, preview, isRestricted }) => (
                <li key={id} className="px-3 py-2">
                  <div className="flex flex-wrap items-baseline gap-x-2 wrap-anywhere">
                    <code className="text-code font-medium">{capability}</code>
                    <span className="grow text-xs text-muted">{agent}</span>
                    <ShortHash value={intentionHash} />
                  </div>
                  <Preview {...{ preview, isRestricted }} />
                </li>
              ))}
            </ul>
            <DialogButtons>
              <Button onClick={onClose}>Cancel</Button>
              <Button type="submit" variant="destructive" aria-busy={isPending || undefined}>
                Reject {counted(requests.length, "request")}
              </Button>
            </DialogButtons>
          </>
        )}
      </ImmediateForm>
    </Dialog>
  );
}
