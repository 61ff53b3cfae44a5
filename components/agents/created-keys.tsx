"use client";

import { useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { FormDialog } from "@/components/ui/form-dialog";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import type { CreatedKey, IssuedKey } from "@/lib/contracts/agents";
import { SHOWN_ONCE } from "./issue-key";
import { IssuerNotice } from "./issuer-notice";
import { LifetimeField, OverlapField } from "./key-fields";

interface CreatedKeysProps {
  keys: CreatedKey[];
  rotate: Action<FormData, IssuedKey>;
}

/** The new key is held here and not in its row, because a rotation can remove that row. */
export function CreatedKeys({ keys, rotate }: CreatedKeysProps): ReactNode {
  const [issued, setIssued] = useState<IssuedKey>();
  const close = (): void => setIssued(undefined);
  return (
    <>
      {keys.length > 0 && (
        <Card
          flush
          title="Keys created by disabled people"
          description="These agent keys still work, and whoever created them may have kept a copy. Rotate them."
        >
          <ul aria-label="Keys created by disabled people" className="divide-y">
            {keys.map(({ id, agent, createdBy, expiresAt, isRotated }) => (
              <li key={id} className="flex min-h-11 flex-wrap items-center justify-end gap-x-3 px-4 py-1.5">
                <div className="flex grow basis-60 flex-wrap items-baseline gap-x-4 gap-y-0.5 wrap-anywhere">
                  <code className="text-code font-medium">{agent}</code>
                  <code className="text-code">cs_{id}_…</code>
                  <span className="text-xs text-muted">Created by {createdBy}</span>
                  {isRotated && (
                    <Badge tone="caution">
                      Rotated, stops <Time at={expiresAt!} />
                    </Badge>
                  )}
                </div>
                <FormDialog
                  trigger={{ size: "small", children: "Rotate", "aria-label": `Rotate the keys of ${agent}` }}
                  title={`Rotate the keys of ${agent}?`}
                  description="You get a new key to give to the agent. All of its present keys stop working."
                  submitLabel="Create key"
                  action={rotate}
                  values={{ name: agent }}
                  onSuccess={setIssued}
                >
                  <OverlapField defaultValue="0s" />
                  <LifetimeField />
                </FormDialog>
              </li>
            ))}
          </ul>
        </Card>
      )}
      {issued && (
        <Dialog title={`API key for ${issued.agent}`} description={SHOWN_ONCE} onClose={close}>
          <CodeBlock text={issued.apiKey} label="key" testId="api-key" />
          <IssuerNotice issued={issued} />
          <DialogButtons>
            <Button variant="primary" onClick={close}>
              Done
            </Button>
          </DialogButtons>
        </Dialog>
      )}
    </>
  );
}
