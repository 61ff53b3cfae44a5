import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { readIntention } from "@/components/intention/reading";
import { Badge } from "@/components/ui/badge";
import { OutcomeBadge } from "@/components/ui/status";
import { canonicalJson } from "@/lib/json/canonical";
import { stringifyExactJson } from "@/lib/json/large-integers";
import { isJsonObject, type Json } from "@/lib/json/value";
import { isDamaged, type ReadEntry } from "./checks";

const EXCERPT_LENGTH = 160;

export function EntryBadges({ entry: read }: { entry: ReadEntry }): ReactNode {
  return (
    <>
      {isDamaged(read) && (
        <Badge tone="danger" icon={ShieldAlert}>
          Failed verification
        </Badge>
      )}
      {read.entry?.type === "decision" && <OutcomeBadge outcome={read.entry.record.decision} />}
    </>
  );
}

/** A run's texts are given as the model saw them. Its own page has the real values, with secrets masked. */
function wordsOf([name, value]: [string, Json]): string[] {
  const shown = isJsonObject(value) && "seen" in value ? value.seen : value;
  if (name === "salt" || name === "tokens" || shown === "") return [];
  return [typeof shown === "string" ? shown : canonicalJson(shown)];
}

function freeTextOf(canonical: string): string {
  try {
    const fields: unknown = JSON.parse(canonical);
    if (!isJsonObject(fields)) return canonical;
    return Object.entries(fields).flatMap(wordsOf).join(" | ");
  } catch {
    return canonical;
  }
}

function textOf({ entry, attachment }: ReadEntry): string {
  if (attachment.state !== "present") return "";
  if (entry?.type !== "decision") return freeTextOf(attachment.canonical);
  const { masked, intention } = readIntention(attachment.canonical);
  const args = (masked?.intention ?? intention)?.args ?? {};
  return Object.entries(args)
    .map(([name, value]) => `${name}: ${stringifyExactJson(value)}`)
    .join(", ");
}

/** A decision's arguments, or another entry's free text, such as a reviewer's reason. */
export function EntryText({ entry, whole }: { entry: ReadEntry; whole?: boolean }): ReactNode {
  if (entry.checks?.intention.status === "erased") return <p className="text-xs text-muted">Erased</p>;
  const text = textOf(entry);
  const isCut = !whole && text.length > EXCERPT_LENGTH;
  return (
    text && (
      <p className={entry.entry?.type === "decision" ? "font-mono text-xs text-muted" : "text-code text-muted"}>
        <MarkedText text={isCut ? text.slice(0, EXCERPT_LENGTH).toWellFormed() : text} />
        {isCut && <span className="font-sans italic"> … and {text.length - EXCERPT_LENGTH} more characters</span>}
      </p>
    )
  );
}
