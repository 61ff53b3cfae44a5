import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Fact, Facts } from "@/components/ui/facts";
import { Form, SubmitButton } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Hash } from "@/components/ui/hash";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { useIsInBrowser } from "@/components/ui/use-is-in-browser";
import type { Action } from "@/lib/contracts/action";
import type { ChangeDetail } from "@/lib/contracts/changes";
import { NoteField } from "./note-field";

interface DecisionPanelProps {
  change: ChangeDetail;
  /** The digest of what the page shows. */
  computed: string | undefined;
  viewer: string;
  readsLog: boolean;
  close?: Action<FormData>;
}

const CLOSED_BY = { approved: "Approved by", rejected: "Rejected by", withdrawn: "Withdrawn by" };

function Step({ by, at, logIndex }: { by: string; at: string; logIndex?: number }): ReactNode {
  return (
    <>
      {by}
      <p className="text-xs text-muted">
        {logIndex === undefined ? (
          <Time at={at} />
        ) : (
          <Link href={`/audit/${logIndex}`} className="link">
            <Time at={at} />
          </Link>
        )}
      </p>
    </>
  );
}

function Buttons({
  change,
  computed,
  viewer,
  close,
  isChecked,
}: DecisionPanelProps & { isChecked: boolean }): ReactNode {
  const { id, digest, state, proposer } = change;
  if (!close) return <p className="text-muted">Only an admin can decide this.</p>;
  if (proposer === viewer) {
    return (
      <Form action={close} values={{ id, digest, verdict: "withdrawn" }}>
        {state === "waiting" && <p className="text-muted">Nothing changes until another admin approves it.</p>}
        <SubmitButton variant="secondary">Withdraw</SubmitButton>
      </Form>
    );
  }
  return (
    <div className="flex flex-col gap-2">
      {state === "waiting" && (
        <Form action={close} values={{ id, digest: isChecked ? computed! : "", verdict: "approved" }}>
          <ConfirmButton size="large" disabled={!isChecked}>
            Approve and apply
          </ConfirmButton>
        </Form>
      )}
      <FormDialog
        trigger={{ variant: "danger", size: "large", children: "Reject" }}
        title="Reject this change?"
        submitLabel="Reject the change"
        destructive
        action={close}
        values={{ id, digest, verdict: "rejected" }}
      >
        <NoteField label="Reason" name="reason" required />
      </FormDialog>
    </div>
  );
}

export function DecisionPanel(props: DecisionPanelProps): ReactNode {
  const { change, computed, readsLog } = props;
  const { digest, state, closing, note, reason, staleBecause } = change;
  const isInBrowser = useIsInBrowser();
  const isChecked = isInBrowser && computed === digest;
  return (
    <Card title="Decision" className="xl:sticky xl:top-5 xl:max-h-[calc(100dvh-2.5rem)] xl:overflow-y-auto">
      <Facts>
        <Fact label="Proposed by">
          <Step by={change.proposer} at={change.proposedAt} logIndex={readsLog ? change.logIndex : undefined} />
        </Fact>
        {note && (
          <Fact label="Note">
            <MarkedText text={note} />
          </Fact>
        )}
        {closing && (
          <Fact label={CLOSED_BY[state as keyof typeof CLOSED_BY]}>
            <Step {...closing} logIndex={readsLog ? closing.logIndex : undefined} />
          </Fact>
        )}
        {reason && (
          <Fact label="Reason">
            <MarkedText text={reason} />
          </Fact>
        )}
      </Facts>
      <div className="flex flex-col gap-1.5">
        <h3 className="text-code text-muted">{change.kind === "policy" ? "Policy digest" : "Digest"}</h3>
        <Hash value={computed ?? digest} label="digest" testId="change-digest" />
        {isChecked && (
          <p className="flex items-center gap-1.5 text-xs font-medium text-good">
            <ShieldCheck />
            Recomputed in this browser; it matches
          </p>
        )}
      </div>
      {isInBrowser && !isChecked && (
        <Notice tone="danger" title="The digests differ">
          What this page shows is not what was proposed, so it cannot be approved.
        </Notice>
      )}
      {staleBecause && (
        <Notice tone="caution" title="This change is stale">
          {staleBecause} It must be proposed again.
        </Notice>
      )}
      {!closing && <Buttons {...props} isChecked={isChecked} />}
    </Card>
  );
}
