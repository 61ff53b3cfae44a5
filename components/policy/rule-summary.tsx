import clsx from "clsx";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { OutcomeBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { describeRule } from "@/lib/policy/describe";
import type { Rule } from "@/lib/policy/policy";
import { counted } from "@/lib/policy/text";

export interface Hit {
  /** Null for requests that no rule decided. */
  ruleId: string | null;
  count: number;
  lastAt: string | Date;
}

export type Hits = ReadonlyMap<string | null, Hit>;

export const ROW_CLASSES = "flex items-start gap-2 px-3 py-2.5 sm:gap-3 sm:px-4";

export function Position({ index }: { index: number }): ReactNode {
  return <span className="min-w-5 shrink-0 text-right text-xs leading-5.5 text-muted tabular-nums">{index + 1}</span>;
}

function HitCount({ hit }: { hit: Hit | undefined }): ReactNode {
  return (
    <p className="flex shrink-0 flex-wrap gap-x-2 text-xs text-muted tabular-nums xl:w-52 xl:flex-col xl:items-end">
      <span className={clsx("leading-5.5", hit && "font-medium text-ink")}>
        {hit ? counted(hit.count, "hit") : "No hits"}
      </span>
      {hit && (
        <span className="whitespace-nowrap max-xl:leading-5.5">
          last <Time at={hit.lastAt} />
        </span>
      )}
    </p>
  );
}

function Summary({
  badge,
  hits,
  id,
  children,
}: {
  badge: ReactNode;
  hits?: Hits;
  id: string | null;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-w-0 grow flex-col gap-x-3 gap-y-1 md:flex-row">
      <div className="flex shrink-0 flex-wrap content-start gap-1 md:w-34">{badge}</div>
      <div className="flex min-w-0 grow flex-col gap-x-3 xl:flex-row">
        <div className="flex min-w-0 grow flex-col gap-0.5 leading-5.5 wrap-anywhere">{children}</div>
        {hits && <HitCount hit={hits.get(id)} />}
      </div>
    </div>
  );
}

/** A rule as a sentence, with its effect, id and reason. Children go below. */
export function RuleSummary({ rule, hits, children }: { rule: Rule; hits?: Hits; children?: ReactNode }): ReactNode {
  const badge = rule.disabled ? <Badge>Disabled</Badge> : <OutcomeBadge outcome={rule.effect} />;
  return (
    <Summary badge={badge} hits={hits} id={rule.id}>
      <p className={clsx(rule.disabled && "text-muted line-through")}>
        <MarkedText text={describeRule(rule)} />
      </p>
      <p className="text-xs text-muted">
        <code data-testid="rule-id">{rule.id}</code>
        {rule.reason && (
          <>
            {" · "}
            <MarkedText text={rule.reason} />
          </>
        )}
      </p>
      {children}
    </Summary>
  );
}

/** Ends every list of rules. `className` lines it up with rows that have controls. */
export function DefaultBlock({ hits, className }: { hits?: Hits; className?: string }): ReactNode {
  return (
    <div className={clsx(ROW_CLASSES, "border-t bg-canvas", className)}>
      <span aria-hidden className="min-w-5 text-right text-xs leading-5.5 text-muted">
        ∗
      </span>
      <Summary badge={<OutcomeBadge outcome="block" />} hits={hits} id={null}>
        <p>Block everything else.</p>
        <p className="text-xs text-muted max-sm:hidden">The default. It always comes last and cannot be changed.</p>
      </Summary>
    </div>
  );
}
