"use client";

import { Keyboard } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Toast } from "@/components/ui/toast";
import { TYPED_INTO, useStrayTyping } from "./use-stray-typing";

export interface Shortcut {
  key: string;
  does: string;
  /** Left out for a key that the browser or a field handles. */
  run?: () => void;
  repeats?: boolean;
}

/** Listens for the keys, and shows a button that lists them. None works while a field or a dialog has the keyboard. */
export function Shortcuts({ shortcuts }: { shortcuts: Shortcut[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isStray = useStrayTyping(shortcuts.map(({ key }) => key));
  const all: Shortcut[] = [...shortcuts, { key: "?", does: "Show these keys", run: () => setOpen(true) }];
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { run, repeats } = all.find(({ key }) => key === event.key) ?? {};
    if (!run || event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !repeats)) return;
    if ((event.target as Element).closest(TYPED_INTO) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener("keydown", (event) => onKey(event), listening);
    return () => listening.abort();
  }, []);

  return (
    <>
      <Button variant="ghost" aria-label="Keyboard shortcuts" className="max-sm:hidden" onClick={() => setOpen(true)}>
        <Keyboard />
      </Button>
      {isStray && (
        <Toast tone="caution" title="You are typing outside a field">
          Keys do nothing until you press Esc.
        </Toast>
      )}
      {isOpen && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-2">
            {all.map(({ key, does }) => (
              <div key={key} className="contents">
                <dt>
                  <kbd className="rounded-sm border bg-sunken px-1.5 py-0.5 text-code">{key}</kbd>
                </dt>
                <dd>{does}</dd>
              </div>
            ))}
          </dl>
          <DialogButtons>
            <Button onClick={() => setOpen(false)}>Close</Button>
          </DialogButtons>
        </Dialog>
      )}
    </>
  );
}
