"use client";

import { Check, Copy, X } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";

const RESULTS = {
  copied: { icon: <Check className="size-3.5 text-good" />, message: "Copied" },
  refused: {
    icon: <X className="size-3.5 text-danger" />,
    message: "The browser refused. Select the text and copy it.",
  },
};

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [result, setResult] = useState<(typeof RESULTS)[keyof typeof RESULTS]>();
  useEffect(() => {
    if (!result) return;
    const timer = setTimeout(() => setResult(undefined), 2000);
    return () => clearTimeout(timer);
  }, [result]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setResult(RESULTS.copied);
    } catch {
      setResult(RESULTS.refused);
    }
  }

  return (
    <button
      type="button"
      aria-label={label}
      title={result?.message ?? label}
      onClick={copy}
      className="relative inline-flex size-6 shrink-0 items-center justify-center rounded text-muted hover:bg-sunken hover:text-ink"
    >
      {result?.icon ?? <Copy className="size-3.5" />}
      <span aria-live="polite" className="sr-only">
        {result?.message}
      </span>
    </button>
  );
}
