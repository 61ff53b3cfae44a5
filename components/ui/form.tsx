"use client";

import clsx from "clsx";
import { useActionState, useEffect, useRef, type ReactNode } from "react";
import { useFormStatus } from "react-dom";
import type { Action, ActionResult } from "@/lib/contracts/action";
import { Button, type ButtonProps } from "./button";
import { callAction } from "./call-action";
import { raceWithNavigation } from "./navigation-events";
import { FailureNotice, Notice } from "./notice";

interface FormProps<Value> {
  action: Action<FormData, Value>;
  /** Sent along with the visible fields. */
  values?: Record<string, string>;
  /** Shown once the action has succeeded. */
  success?: ReactNode;
  onSuccess?: (value: Value) => void;
  className?: string;
  children: ReactNode;
}

/** Submits to a server action. After a refusal it shows the cause and keeps what was typed. */
export function Form<Value>({
  action,
  values = {},
  success,
  onSuccess,
  className,
  children,
}: FormProps<Value>): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const hasFailed = useRef(false);
  const [result, submit, isPending] = useActionState(async (_: ActionResult<Value> | null, data: FormData) => {
    // React commits no navigation while an action is pending, so a slow one would keep a reviewer from the queue.
    const answer = await raceWithNavigation(callAction(action, data));
    hasFailed.current = !answer?.ok;
    if (answer?.ok) onSuccess?.(answer.value);
    return answer ?? null;
  }, null);

  // React resets a form after every action, whatever its result.
  useEffect(() => {
    const element = form.current;
    const keepInput = (event: Event): void => {
      if (hasFailed.current) event.preventDefault();
    };
    element?.addEventListener("reset", keepInput);
    return () => element?.removeEventListener("reset", keepInput);
  }, []);

  // The refusal stands at the top of the form, and the button may be a long way below it.
  useEffect(() => {
    if (result?.ok === false) form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [result]);

  return (
    <form
      ref={form}
      action={submit}
      onSubmit={(event) => {
        if (isPending) event.preventDefault();
      }}
      className={clsx("flex flex-col gap-4", className)}
    >
      {Object.entries(values).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      {result && !result.ok && <FailureNotice failure={result} />}
      {result?.ok && success && <Notice tone="good">{success}</Notice>}
      {children}
    </form>
  );
}

/** Busy rather than disabled while its form is sent, so that it keeps the keyboard's focus. */
export function SubmitButton(props: ButtonProps): ReactNode {
  const { pending } = useFormStatus();
  return <Button type="submit" variant="primary" aria-busy={pending || undefined} {...props} />;
}
