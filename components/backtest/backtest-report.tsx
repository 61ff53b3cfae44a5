import { ArrowRight, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { OutcomeBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import type { BacktestResult, ChangedGroup } from "@/lib/contracts/backtest";

const figure = (count: number): string => count.toLocaleString("en");

function Group({ group: { ruleId, ruleIndex, count, examples } }: { group: ChangedGroup }): ReactNode {
  return (
    <details className="group border-t">
      <summary className="flex min-h-10 cursor-pointer items-center gap-2 px-3 py-2 -outline-offset-2 hover:bg-canvas">
        <ChevronRight className="text-muted group-open:rotate-90" />
        <span className="min-w-0 grow wrap-anywhere">
          {ruleIndex === null ? "No rule, or refused by the catalog" : `Rule ${ruleIndex + 1}: `}
          {ruleId && <code className="text-code">{ruleId}</code>}
        </span>
        <span className="text-muted tabular-nums">{figure(count)}</span>
      </summary>
      <ul aria-label="Examples" className="flex flex-col gap-2.5 pr-3 pb-3 pl-9 text-code">
        {examples.map(({ logIndex, at, agent, capability, args }) => (
          <li key={logIndex}>
            <p className="flex flex-wrap items-center gap-x-3 wrap-anywhere">
              <Link href={`/audit/${logIndex}`} target="_blank" className="link py-0.5">
                Entry {logIndex}
              </Link>
              <code>{capability}</code>
              <span className="text-muted">{agent}</span>
              <span className="text-muted">
                <Time at={at} />
              </span>
            </p>
            {args && (
              <code className="text-xs wrap-anywhere text-muted">
                <MarkedText text={args} />
              </code>
            )}
          </li>
        ))}
      </ul>
    </details>
  );
}

function verdictOn({ total, looser, tighter }: BacktestResult): ReactNode {
  if (total === 0) return <Notice tone="neutral">This period has no decision to replay. Try a longer one.</Notice>;
  if (looser + tighter === 0) return <Notice tone="good">No decision would change.</Notice>;
  return (
    <Notice tone={looser > 0 ? "caution" : "info"}>
      {figure(looser + tighter)} of {figure(total)} would be decided differently.
    </Notice>
  );
}

export function BacktestReportView({ report }: { report: BacktestResult }): ReactNode {
  const { unchanged, looser, tighter, skipped, transitions, groups, groupCount } = report;
  const figures = {
    Unchanged: unchanged,
    Looser: looser,
    Tighter: tighter,
    Skipped: skipped.erased + skipped.overruled,
  };
  const notes = [
    skipped.erased > 0 && `${figure(skipped.erased)} skipped because their intentions were erased.`,
    skipped.overruled > 0 && `${figure(skipped.overruled)} skipped because the rules did not decide them.`,
    groupCount > groups.length && `${groups.length} of ${figure(groupCount)} groups are listed.`,
  ].filter(Boolean);
  return (
    <>
      {verdictOn(report)}
      <dl className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        {Object.entries(figures).map(([label, count]) => (
          <div key={label} className="rounded-lg border bg-canvas px-3 py-2">
            <dt className="text-xs text-muted">{label}</dt>
            <dd data-testid={`backtest-${label.toLowerCase()}`} className="text-lg font-semibold tabular-nums">
              {figure(count)}
            </dd>
          </div>
        ))}
      </dl>
      {notes.length > 0 && <p className="text-xs text-muted">{notes.join(" ")}</p>}
      {transitions.map(({ direction, from, to, count }) => (
        <div key={`${direction} ${from} ${to}`} className="overflow-clip rounded-lg border">
          <h3 className="flex flex-wrap items-center gap-2 bg-canvas px-3 py-2">
            <OutcomeBadge outcome={from} />
            {from === to ? (
              <span className="text-muted">on other terms</span>
            ) : (
              <>
                <ArrowRight className="text-muted" />
                <span className="sr-only">becomes</span>
                <OutcomeBadge outcome={to} />
              </>
            )}
            <span className="ml-auto flex items-center gap-2 font-semibold tabular-nums">
              <Badge tone={direction === "looser" ? "caution" : "neutral"}>{direction}</Badge>
              {figure(count)}
            </span>
          </h3>
          {groups
            .filter((group) => group.direction === direction && group.from === from && group.to === to)
            .map((group) => (
              <Group key={group.ruleIndex} group={group} />
            ))}
        </div>
      ))}
    </>
  );
}
