"use client";

import { useState, type ComponentProps, type ReactNode } from "react";
import { Button } from "./button";
import { Dialog, DialogButtons } from "./dialog";
import { FormDialog } from "./form-dialog";

export type AskingProps<Value> = Omit<ComponentProps<typeof FormDialog<Value>>, "onSuccess">;

interface Shown {
  title: string;
  description: string;
  children: ReactNode;
}

/** Asks for a secret and shows it. The secret lives in this component's state and nowhere else. */
export function ShowOnce<Value>({ show, ...asking }: AskingProps<Value> & { show(value: Value): Shown }): ReactNode {
  const [shown, setShown] = useState<Shown>();
  const forget = (): void => setShown(undefined);
  return (
    <>
      <FormDialog {...asking} onSuccess={(value) => setShown(show(value))} />
      {shown && (
        <Dialog title={shown.title} description={shown.description} onClose={forget}>
          {shown.children}
          <DialogButtons>
            <Button variant="primary" onClick={forget}>
              Done
            </Button>
          </DialogButtons>
        </Dialog>
      )}
    </>
  );
}
