"use client";

import { useState, type ReactNode, type SubmitEvent } from "react";
import type { Action, ActionFailure } from "@/lib/contracts/action";
import { callAction } from "./call-action";
import { FailureNotice } from "./notice";

interface ImmediateFormProps<Value> {
  action: Action<FormData, Value>;
  onSuccess: (value: Value) => void;
  children: (isPending: boolean) => ReactNode;
}

/**
 * A form that uses no transition. React commits pending transitions together, so a `Form` shows its result only when
 * every other one on the page has finished.
 */
export function ImmediateForm<Value>({ action, onSuccess, children }: ImmediateFormProps<Value>): ReactNode {
  const [isPending, setPending] = useState(false);
  const [failure, setFailure] = useState<ActionFailure>();

  async function submitForm(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (isPending) return;
    setPending(true);
    const result = await callAction(action, new FormData(event.currentTarget));
    setPending(false);
    setFailure(result.ok ? undefined : result);
    if (result.ok) onSuccess(result.value);
  }

  return (
    <form className="flex flex-col gap-4" onSubmit={(event) => void submitForm(event)}>
      {failure && <FailureNotice failure={failure} />}
      {children(isPending)}
    </form>
  );
}
