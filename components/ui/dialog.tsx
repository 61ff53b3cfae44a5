"use client";

import { useEffect, useId, useRef, type ReactNode } from "react";

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** For a long form. */
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. The browser holds the focus inside it and handles Escape. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      className={`${wide ? "max-w-3xl scroll-pb-40" : "max-w-lg scroll-pb-20"} mx-auto mt-[8dvh] max-h-[85dvh] w-[calc(100%-2rem)] rounded-xl border bg-surface p-5 text-left text-sm font-normal whitespace-normal text-ink shadow-2xl backdrop:bg-scrim`}
    >
      <h2 id={id} className="text-base font-semibold wrap-anywhere">
        {title}
      </h2>
      {description && <p className="mt-1 wrap-anywhere text-muted">{description}</p>}
      <div className="mt-4 flex flex-col gap-4">{children}</div>
    </dialog>
  );
}

export function DialogButtons({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="sticky -bottom-5 -mx-5 -mb-5 flex justify-end gap-2 border-t bg-surface px-5 py-3">{children}</div>
  );
}
