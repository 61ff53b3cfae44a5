"use client";

import clsx from "clsx";
import { useId, type KeyboardEvent, type ReactNode } from "react";
import { useFormStatus } from "react-dom";
import { Button, type ButtonProps } from "./button";
import { CONFIRM_KEY, isConfirmKey } from "./confirm-key";

/** Browsers click a focused button when Enter goes down or Space goes up. */
function preventActivation(event: KeyboardEvent): void {
  if (event.key === "Enter" || event.key === " ") event.preventDefault();
}

/**
 * A button that typed text cannot press, for an action that lets something run. It takes a pointer, an assistive
 * technology's click, or `CONFIRM_KEY` while it has the focus. Without `onClick` it submits its form, which must have no
 * text input: it is not the form's submit button, so that Enter on a checkbox does not click it either.
 */
export function ConfirmButton({ className, onClick, ...props }: Omit<ButtonProps, "type">): ReactNode {
  const hintId = useId();
  const { pending } = useFormStatus();
  return (
    <span className={clsx("relative inline-grid", className)}>
      <Button
        variant="primary"
        aria-busy={pending || undefined}
        {...props}
        className="peer"
        aria-describedby={hintId}
        aria-keyshortcuts="Control+Y Meta+Y"
        onClick={onClick ?? ((event) => event.currentTarget.form?.requestSubmit())}
        onKeyUp={preventActivation}
        onKeyDown={(event) => {
          if (!isConfirmKey(event)) return preventActivation(event);
          event.preventDefault();
          event.currentTarget.click();
        }}
      />
      <span
        id={hintId}
        className="pointer-events-none absolute right-0 bottom-full z-10 mb-2 hidden rounded-md bg-ink px-2 py-1 text-xs font-medium whitespace-nowrap text-surface peer-focus-visible:block"
      >
        Press {CONFIRM_KEY} to confirm
      </span>
    </span>
  );
}
