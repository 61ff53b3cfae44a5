import { diffArrays } from "diff";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { canonicalJson } from "@/lib/json/canonical";
import { describeRule } from "@/lib/policy/describe";
import type { RuleChange } from "@/lib/policy/diff";
import { itemText } from "@/lib/policy/edit/item-text";
import { writtenRule } from "@/lib/policy/edit/written";
import type { Rule } from "@/lib/policy/policy";
import { ROW_CLASSES } from "./rule-summary";

const KINDS = {
  added: { word: "Added", tone: "good" },
  removed: { word: "Removed", tone: "danger" },
  changed: { word: "Changed", tone: "info" },
  moved: { word: "Moved", tone: "neutral" },
} as const;

function linesOf(rule: Rule | undefined): string[] {
  if (!rule) return [];
  // A stored rule's keys are sorted and a draft's are as typed, which is no difference.
  const sorted = JSON.parse(canonicalJson(rule)) as Rule;
  return itemText(writtenRule(sorted), 0).trimEnd().split("\n").slice(1);
}

/** The rule in full, because a sentence shortens long values and leaves out deadlines. */
function Lines({ before, after }: Pick<RuleChange, "before" | "after">): ReactNode {
  const parts = diffArrays(linesOf(before?.rule), linesOf(after?.rule));
  return (
    <div className="mt-1 overflow-clip rounded-md border bg-canvas font-mono text-xs leading-5 whitespace-pre-wrap">
      {parts.map(({ added, removed, value }, position) => {
        const Line = added ? "ins" : removed ? "del" : "span";
        const colour = added ? "bg-good-soft" : removed ? "bg-danger-soft" : "text-muted";
        return value.map((line, number) => (
          <Line key={`${position} ${number}`} className={`block px-2 no-underline ${colour}`}>
            {added ? "+" : removed ? "−" : " "}
            {line.slice(1, line.search(/\S/))}
            <MarkedText text={line.trimStart()} />
          </Line>
        ));
      })}
    </div>
  );
}

export function RuleChangeRow({ change: { id, kind, before, after, moved } }: { change: RuleChange }): ReactNode {
  const { word, tone } = KINDS[kind];
  const { index, rule } = (after ?? before) as NonNullable<typeof after>;
  return (
    <div className={`${ROW_CLASSES} max-sm:flex-col`}>
      <div className="w-18 shrink-0">
        <Badge tone={tone}>{word}</Badge>
      </div>
      <div className="flex w-full min-w-0 flex-col gap-0.5 leading-5.5 wrap-anywhere">
        <p>
          <MarkedText text={describeRule(rule)} />
        </p>
        <p className="text-xs text-muted">
          <code>{id}</code> · {before && moved ? `from position ${before.index + 1} to` : "position"} {index + 1}
        </p>
        {kind !== "moved" && <Lines before={before} after={after} />}
      </div>
    </div>
  );
}
