"use client";

import { Check, Fingerprint, X } from "lucide-react";
import { useImperativeHandle, useRef, useState, type ReactNode, type Ref } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { TextArea } from "@/components/ui/fields";
import { MAX_REASON_LENGTH, type Review } from "@/lib/contracts/approvals";

type Verdict = Review["verdict"];

/** Each only moves the focus, so that no single key casts a vote. */
export type VoteKeys = Record<Verdict, () => void>;

export interface Words {
  reason: string;
  suggestion: string;
}

interface VoteFormProps {
  allowed: Record<Verdict, boolean>;
  isSigned: boolean;
  keys: Ref<VoteKeys>;
  onVote: (verdict: Verdict, words: Words) => Promise<void>;
}

/** Not a form element: Enter in a field must not cast a vote. */
export function VoteForm({ allowed, isSigned, keys, onVote }: VoteFormProps): ReactNode {
  const reason = useRef<HTMLTextAreaElement>(null);
  const suggestion = useRef<HTMLTextAreaElement>(null);
  const approve = useRef<HTMLButtonElement>(null);
  const [error, setError] = useState<string>();
  // Not a transition, which would stay pending until every other one on the page has finished.
  const [isSending, setSending] = useState(false);
  useImperativeHandle(
    keys,
    () => ({ approve: () => approve.current!.focus(), reject: () => reason.current!.focus() }),
    [],
  );

  function send(verdict: Verdict): void {
    if (isSending || !allowed[verdict]) return;
    const words = { reason: reason.current!.value.trim(), suggestion: suggestion.current!.value.trim() };
    const fault = faultIn(verdict, words);
    setError(fault);
    if (fault) return reason.current!.focus();
    setSending(true);
    void onVote(verdict, words).finally(() => setSending(false));
  }

  return (
    <div
      className="flex flex-col gap-3"
      onKeyDown={(event) => {
        if (event.key === "Enter" && event.repeat) event.preventDefault();
        if (!(event.target instanceof HTMLTextAreaElement)) return;
        const rejects = event.key === "Enter" && (event.ctrlKey || event.metaKey);
        if (!rejects && event.key !== "Escape") return;
        // The card takes the focus, so that the next key is a shortcut again.
        event.currentTarget.closest<HTMLElement>("[tabindex]")?.focus();
        if (rejects) send("reject");
      }}
    >
      <TextArea
        ref={reason}
        label="Reason"
        rows={2}
        hint="Required to reject. The agent can read it."
        error={error}
        onChange={() => setError(undefined)}
      />
      <div className="grid grid-cols-2 gap-2">
        <Button
          variant="danger"
          size="large"
          disabled={!allowed.reject}
          aria-busy={isSending}
          onClick={() => send("reject")}
        >
          <X />
          Reject
        </Button>
        <ConfirmButton
          ref={approve}
          size="large"
          disabled={!allowed.approve}
          aria-busy={isSending}
          onClick={() => send("approve")}
        >
          {isSigned ? <Fingerprint /> : <Check />}
          Approve
        </ConfirmButton>
      </div>
      <details>
        <summary className="py-1 text-xs font-medium text-muted">Suggest a change</summary>
        <TextArea
          ref={suggestion}
          hideLabel
          label="Suggested change"
          rows={2}
          maxLength={MAX_REASON_LENGTH}
          hint="Sent with a rejection. The agent may then submit a new request."
          onChange={() => setError(undefined)}
        />
      </details>
    </div>
  );
}

function faultIn(verdict: Verdict, { reason, suggestion }: Words): string | undefined {
  if (verdict === "reject" && !reason) return "Give a reason to reject.";
  if (verdict === "approve" && suggestion)
    return "An approval covers the request as it is. Reject it, or clear your suggestion.";
  if (reason.length > MAX_REASON_LENGTH)
    return `Use at most ${MAX_REASON_LENGTH} characters; this has ${reason.length}.`;
  return undefined;
}
