"use client";

import { useMemo, type ReactNode } from "react";
import { Remainder, useAllowance } from "./allowance";
import { excerptOf, type Segment } from "./marks";

const CHIP = "mx-px rounded-sm border box-decoration-clone px-1 font-sans text-xs font-medium [word-break:normal]";

function draw(segment: Segment, key: number): ReactNode {
  switch (segment.kind) {
    case "plain":
      return segment.text;
    case "masked":
      return (
        <span key={key} className="rounded-sm bg-sunken px-0.5 text-muted">
          {segment.text}
        </span>
      );
    case "newline":
    case "tab":
      return (
        <span
          key={key}
          className={
            segment.kind === "tab" ? "before:text-muted before:content-['⇥']" : "before:text-muted before:content-['↵']"
          }
        >
          {segment.text}
        </span>
      );
    // Isolated, so that right-to-left letters cannot move the text around them.
    case "foreign":
      return (
        <bdi key={key} title="Not ASCII" className="underline decoration-caution decoration-dotted underline-offset-4">
          {segment.text}
        </bdi>
      );
    case "look-alike":
      return (
        <mark
          key={key}
          data-mark={segment.kind}
          title="Look-alike"
          className={`${CHIP} border-caution bg-caution-soft text-caution`}
        >
          <bdi className="font-mono text-code">{segment.text.replace(/\p{M}/gu, "◌$&")}</bdi> {segment.label}
        </mark>
      );
    default:
      return (
        <mark key={key} data-mark={segment.kind} className={`${CHIP} border-danger bg-danger-soft text-danger`}>
          {segment.label}
        </mark>
      );
  }
}

/** Untrusted text, with whatever could mislead a reader made visible. `quoted` shows where a string starts and ends. */
export function MarkedText({ text, quoted }: { text: string; quoted?: boolean }): ReactNode {
  const [budget, showMore] = useAllowance(1000);
  const { segments, remaining } = useMemo(() => excerptOf(text, budget), [text, budget]);
  const quote = quoted && <span className="text-muted select-none">&quot;</span>;
  return (
    <span dir="ltr" className="wrap-anywhere whitespace-break-spaces [tab-size:4]">
      {quote}
      {segments.map(draw)}
      {remaining === 0 && quote}
      <Remainder count={remaining} unit="characters" onShow={showMore} />
    </span>
  );
}
