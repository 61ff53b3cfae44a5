"use client";

import clsx from "clsx";
import { Eye, EyeOff } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { Comparison } from "./comparison";
import { type Excerpt, shorten, type Size } from "./lines";
import { Parts } from "./parts";

const AT_FIRST: Size = { lines: 24, characters: 1500 };
const MAX_INDENT = 10;

interface PaneProps {
  title: string;
  excerpt: Excerpt;
  isJson: boolean;
  isRevealed: boolean;
}

/** Two panes share their rows, so that a line stays beside its twin however either wraps. */
function Pane({ title, excerpt: { lines, remaining }, isJson, isRevealed }: PaneProps): ReactNode {
  return (
    <div role="group" aria-label={title} className="min-w-0 px-3 py-2 @xl:row-span-full @xl:grid @xl:grid-rows-subgrid">
      <p className="pb-1 text-xs text-muted">{title}</p>
      {lines.map(({ depth, parts }, position) => (
        <div
          key={position}
          className={clsx("min-w-0", isJson && "font-mono text-code")}
          style={{ paddingLeft: `${2 * Math.min(depth, MAX_INDENT)}ch` }}
        >
          <Parts parts={parts} isRevealed={isRevealed} />
        </div>
      ))}
      {remaining > 0 && (
        <p className="pt-1 text-xs font-medium text-caution">{remaining.toLocaleString("en")} more characters</p>
      )}
    </div>
  );
}

interface SideBySideProps {
  label: string;
  comparison: Comparison;
  /** Where to find what is too long for the page. */
  whole: ReactNode;
}

export function SideBySide({ label, comparison: { model, real, isSame, isJson }, whole }: SideBySideProps): ReactNode {
  const [isExpanded, setExpanded] = useState(false);
  const [isRevealed, setRevealed] = useState(false);
  const panes = [
    { title: isSame ? "The model’s view, unchanged" : "The model’s view", sent: model },
    { title: "Real values", sent: real },
  ].flatMap(({ title, sent }) => (sent ? { title, sent, excerpt: isExpanded ? sent : shorten(sent, AT_FIRST) } : []));
  const hasMore = panes.some(({ sent, excerpt }) => excerpt.remaining > sent.remaining);
  const isCut = !hasMore && panes.some(({ sent }) => sent.remaining > 0);
  const hasSecret = panes.some(({ excerpt }) => excerpt.lines.some(({ parts }) => parts.some((part) => part.masked)));
  const rows = 2 + Math.max(0, ...panes.map(({ excerpt }) => excerpt.lines.length));
  if (panes.length === 0) return null;
  return (
    <div role="group" aria-label={label} className="@container flex flex-col gap-1.5">
      <p className="text-code font-medium">{label}</p>
      <div
        className="auto-cols-fr grid-flow-col divide-y rounded-md border bg-canvas @xl:grid @xl:divide-x @xl:divide-y-0"
        style={{ gridTemplateRows: `repeat(${rows}, auto)` }}
      >
        {panes.map(({ title, excerpt }) => (
          <Pane key={title} {...{ title, excerpt, isJson, isRevealed }} />
        ))}
      </div>
      <div className="flex flex-wrap items-center gap-2 text-xs text-muted empty:hidden">
        {(hasMore || isExpanded) && (
          <Button size="small" aria-expanded={isExpanded} onClick={() => setExpanded(!isExpanded)}>
            {isExpanded ? "Show less" : "Show more"}
          </Button>
        )}
        {hasSecret && <RevealButton isRevealed={isRevealed} setRevealed={setRevealed} />}
        {isCut && <p>{whole}</p>}
      </div>
    </div>
  );
}

interface RevealButtonProps {
  isRevealed: boolean;
  setRevealed: (isRevealed: boolean) => void;
}

export function RevealButton({ isRevealed, setRevealed }: RevealButtonProps): ReactNode {
  const Icon = isRevealed ? EyeOff : Eye;
  return (
    <Button size="small" onClick={() => setRevealed(!isRevealed)}>
      <Icon className="size-3.5" />
      {isRevealed ? "Mask secrets" : "Reveal secrets"}
    </Button>
  );
}
