"use client";

import { OctagonPause } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Select, TextField } from "@/components/ui/fields";
import { ImmediateForm } from "@/components/ui/immediate-form";
import { Toast } from "@/components/ui/toast";
import { useRouteAction } from "@/components/ui/use-route-action";
import { ALL_AGENTS } from "@/lib/approval/freeze";
import { MAX_REASON_LENGTH } from "@/lib/contracts/approvals";
import { describeFreezeResult, FREEZE_PATH, type FreezeResult } from "@/lib/contracts/freezes";

const TOAST_MS = 10_000;

function AgentChoice({ initialAgents }: { initialAgents: string[] }): ReactNode {
  const [agents, setAgents] = useState(initialAgents);
  // The shell outlives its pages, so `initialAgents` may be old. It stays if the request fails.
  useEffect(() => {
    fetch(FREEZE_PATH)
      .then(async (response) => response.ok && setAgents((await response.json()) as string[]))
      .catch(() => undefined);
  }, []);
  return (
    <Select label="Which" name="agent" defaultValue="" required>
      <option value="" disabled>
        Choose…
      </option>
      <option value={ALL_AGENTS}>All agents</option>
      {agents.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}

export function StopButton({ agents }: { agents: string[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  // The banner needs a redraw, which may wait for another action. The toast does not.
  const [result, setResult] = useState<FreezeResult>();
  useEffect(() => {
    const timer = result && setTimeout(() => setResult(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [result]);
  const freeze = useRouteAction<object, FreezeResult>(FREEZE_PATH);
  const closeDialog = (): void => setOpen(false);
  return (
    <>
      <Button variant="danger" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <OctagonPause />
        Freeze agents
      </Button>
      {result && <Toast tone={result.existing ? "caution" : "good"}>{describeFreezeResult(result)}</Toast>}
      {isOpen && (
        <Dialog
          title="Freeze agents?"
          description="Every new request is blocked at once, and pending and approved ones are cancelled. An action that is already running is not interrupted. Only an admin can resume."
          onClose={closeDialog}
        >
          <ImmediateForm
            action={(form) => freeze(Object.fromEntries(form))}
            onSuccess={(value) => {
              closeDialog();
              setResult(value);
            }}
          >
            {(isPending) => (
              <>
                <AgentChoice initialAgents={agents} />
                <TextField
                  label="Note"
                  name="note"
                  hint="Optional. Everyone who is signed in sees it."
                  maxLength={MAX_REASON_LENGTH}
                  autoComplete="off"
                />
                <DialogButtons>
                  <Button onClick={closeDialog}>Cancel</Button>
                  <Button type="submit" variant="destructive" aria-busy={isPending || undefined}>
                    Freeze now
                  </Button>
                </DialogButtons>
              </>
            )}
          </ImmediateForm>
        </Dialog>
      )}
    </>
  );
}
