"use client";

import { Fingerprint } from "lucide-react";
import { useState, useTransition, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callAction } from "@/components/ui/call-action";
import { Card } from "@/components/ui/card";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import type { Enrolment, EnrolmentOffer, PasskeyStatus } from "@/lib/contracts/passkeys";
import { endorse, explainCeremonyError, makePasskey, obstacleHere } from "./ceremonies";

interface PasskeyCardProps {
  status: PasskeyStatus;
  actions: { offer: Action<void, EnrolmentOffer>; enrol: Action<Enrolment>; remove: Action<FormData> };
}

export function PasskeyCard({ status, actions }: PasskeyCardProps): ReactNode {
  const [fault, setFault] = useState<string>();
  const [unconfirmed, setUnconfirmed] = useState<[EnrolmentOffer, Enrolment]>();
  const [isBusy, startWork] = useTransition();
  const { passkeys, obstacle } = status;

  function attempt(work: () => Promise<string | undefined>): void {
    if (!isBusy) startWork(async () => setFault(obstacleHere(status) ?? (await work().catch(explainCeremonyError))));
  }

  async function enrol(enrolment: Enrolment): Promise<string | undefined> {
    const result = await callAction(actions.enrol, enrolment);
    setUnconfirmed(undefined);
    return result.ok ? undefined : result.message;
  }

  async function add(): Promise<string | undefined> {
    const offer = await callAction(actions.offer, undefined);
    if (!offer.ok) return offer.message;
    const enrolment = await makePasskey(offer.value);
    if (offer.value.passkeys.length === 0) return enrol(enrolment);
    setUnconfirmed([offer.value, enrolment]);
    return undefined;
  }

  return (
    <Card
      title="Passkeys"
      description="They sign your vote where a rule asks for that"
      actions={
        <Button size="small" disabled={obstacle !== null} aria-busy={isBusy} onClick={() => attempt(add)}>
          Add a passkey
        </Button>
      }
    >
      {obstacle && <Notice tone="caution">{obstacle}</Notice>}
      {fault && <Notice tone="danger">{fault}</Notice>}
      {unconfirmed && (
        <Notice
          title="One more step"
          action={
            <Button size="small" variant="primary" onClick={() => attempt(() => endorse(...unconfirmed).then(enrol))}>
              Confirm
            </Button>
          }
        >
          Confirm the new passkey with one that you already have.
        </Notice>
      )}
      {passkeys.length > 0 && (
        <ul aria-label="Passkeys" className="flex flex-col gap-2">
          {passkeys.map(({ id, enrolledAt, rpId }) => (
            <li key={id} className="flex items-center gap-3">
              <Fingerprint className="text-muted" />
              <div className="flex grow flex-wrap items-baseline gap-x-4">
                <code className="text-code">{id.slice(0, 8)}…</code>
                <span className="text-xs wrap-anywhere text-muted">
                  Added <Time at={enrolledAt} /> for {rpId}
                </span>
              </div>
              {passkeys.length > 1 && (
                <FormDialog
                  trigger={{
                    size: "small",
                    variant: "ghost",
                    children: "Remove",
                    "aria-label": `Remove passkey ${id.slice(0, 8)}`,
                  }}
                  title="Remove this passkey?"
                  description="Approvals that it signed and that have not been used yet stop counting."
                  submitLabel="Remove"
                  destructive
                  action={actions.remove}
                  values={{ id }}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      <p className="text-xs text-muted">
        {passkeys.length === 0
          ? "You have none yet. Adding one needs a fresh sign-in."
          : "If you lose them all, an admin can reset them."}
      </p>
    </Card>
  );
}
