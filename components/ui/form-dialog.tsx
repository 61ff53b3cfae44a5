"use client";

import { useState, type ReactNode } from "react";
import type { Action } from "@/lib/contracts/action";
import { Button, type ButtonProps } from "./button";
import { ConfirmButton } from "./confirm-button";
import { Dialog, DialogButtons } from "./dialog";
import { Form, SubmitButton } from "./form";

interface FormDialogProps<Value> {
  /** The button that opens the dialog. */
  trigger: ButtonProps;
  title: string;
  description?: ReactNode;
  submitLabel: string;
  /** For what cannot be undone. */
  destructive?: boolean;
  /** Typed text must not be able to submit it: see `ConfirmButton`. */
  needsConfirmKey?: boolean;
  action: Action<FormData, Value>;
  values?: Record<string, string>;
  onSuccess?: (value: Value) => void;
  /** The fields. With none, the dialog is a confirmation. */
  children?: ReactNode;
}

/** A button that opens a form in a dialog, which closes once the action has succeeded. */
export function FormDialog<Value>(props: FormDialogProps<Value>): ReactNode {
  const { trigger, title, description, submitLabel, destructive, action, values, onSuccess, children } = props;
  const Submit = props.needsConfirmKey ? ConfirmButton : SubmitButton;
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button aria-haspopup="dialog" {...trigger} onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title={title} description={description} onClose={close}>
          <Form
            action={action}
            values={values}
            onSuccess={(value) => {
              close();
              onSuccess?.(value);
            }}
          >
            {children}
            <DialogButtons>
              <Button onClick={close}>Cancel</Button>
              <Submit variant={destructive ? "destructive" : "primary"}>{submitLabel}</Submit>
            </DialogButtons>
          </Form>
        </Dialog>
      )}
    </>
  );
}
