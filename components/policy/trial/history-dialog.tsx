import { useEffect, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callAction } from "@/components/ui/call-action";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { FailureNotice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/progress";
import { OutcomeBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import type { Action, ActionResult } from "@/lib/contracts/action";
import type { PastRequest } from "@/lib/contracts/drafts";
import { stringifyExactJson } from "@/lib/json/large-integers";
import { CompletingField } from "../form/completing-field";

export type ListPast = Action<{ capability?: string }, PastRequest[]>;

interface HistoryDialogProps {
  capabilities: readonly string[];
  listPast: ListPast;
  onPick: (request: PastRequest) => void;
  onClose: () => void;
}

export function HistoryDialog({ capabilities, listPast, onPick, onClose }: HistoryDialogProps): ReactNode {
  const [typed, setTyped] = useState("");
  const [answer, setAnswer] = useState<ActionResult<PastRequest[]>>();
  const capability = capabilities.includes(typed) ? typed : undefined;
  useEffect(() => {
    let isWanted = true;
    void callAction(listPast, { capability }).then((latest) => isWanted && setAnswer(latest));
    return () => void (isWanted = false);
  }, [listPast, capability]);

  return (
    <Dialog wide title="Latest requests" onClose={onClose}>
      <CompletingField label="Only this capability" value={typed} choices={capabilities} onChange={setTyped} />
      {!answer && <Spinner>Reading the log…</Spinner>}
      {answer && !answer.ok && <FailureNotice failure={answer} />}
      {answer?.ok && answer.value.length === 0 && <p className="text-muted">No agent has asked for this yet.</p>}
      <ul className="divide-y rounded-lg border empty:hidden">
        {answer?.ok &&
          answer.value.map((past) => (
            <li key={past.index}>
              <button
                type="button"
                onClick={() => onPick(past)}
                className="flex w-full flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2 text-left -outline-offset-2 hover:bg-canvas"
              >
                <code className="text-code font-semibold wrap-anywhere">{past.subject.capability}</code>
                <OutcomeBadge outcome={past.outcome} />
                <span className="ml-auto text-xs wrap-anywhere text-muted">
                  {past.subject.agent} · <Time at={past.at} />
                </span>
                {past.isWhole && (
                  <code className="w-full truncate text-xs text-muted">
                    {stringifyExactJson(past.subject.args).slice(0, 200)}
                  </code>
                )}
              </button>
            </li>
          ))}
      </ul>
      <DialogButtons>
        <Button onClick={onClose}>Cancel</Button>
      </DialogButtons>
    </Dialog>
  );
}
