import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { Tone } from "@/components/ui/tone";
import type { Bucket } from "@/lib/contracts/overview";
import { axisTop, figure, type Measure, totalOf } from "./figures";
import { FILLS } from "./fills";

export interface Series {
  measure: Measure;
  word: string;
  tone: Tone;
  icon: LucideIcon;
}

interface ChartProps {
  label: string;
  span: "hour" | "day";
  buckets: readonly Bucket[];
  /** Stacked from the bottom up. */
  series: readonly Series[];
}

const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

function nameOf({ start }: Bucket, span: ChartProps["span"]): string {
  return span === "hour" ? start.slice(11, 16) : DAY.format(new Date(start));
}

function inWords(buckets: readonly Bucket[], series: readonly Series[]): string {
  return series.map(({ measure, word }) => `${word} ${figure(totalOf(buckets, [measure]))}`).join(", ");
}

function Figures({ label, span, buckets, series }: ChartProps): ReactNode {
  const head = [span === "hour" ? "Hour (UTC)" : "Day (UTC)", ...series.map(({ word }) => word)];
  return (
    <details className="border-t">
      <summary className="cursor-pointer px-4 py-2 text-code text-muted -outline-offset-2 hover:text-ink">
        Show as a table
      </summary>
      <Table
        label={label}
        className="tabular-nums"
        head={head.map((name) => (
          <Th key={name}>{name}</Th>
        ))}
      >
        {buckets.toReversed().map((bucket) => (
          <Tr key={bucket.start}>
            <Th scope="row">{nameOf(bucket, span)}</Th>
            {series.map(({ measure }) => (
              <Td key={measure}>{figure(bucket[measure])}</Td>
            ))}
          </Tr>
        ))}
      </Table>
    </details>
  );
}

/** Plain elements: it needs no script, follows the theme and keeps its text readable at any width. For a flush card. */
export function ColumnChart(chart: ChartProps): ReactNode {
  const { label, span, buckets, series } = chart;
  const measures = series.map(({ measure }) => measure);
  const top = axisTop(Math.max(...buckets.map((bucket) => totalOf([bucket], measures))));
  const every = Math.ceil(buckets.length / 4);
  return (
    <>
      <ul
        aria-label={`${label}: totals`}
        className="grid grid-cols-[auto_auto] justify-start gap-x-5 gap-y-1 px-4 pt-3 text-code"
      >
        {series.map(({ measure, word, tone, icon: Icon }) => (
          <li key={measure} className="flex items-center gap-1.5">
            <span className={clsx("rounded-sm p-0.5 text-surface", FILLS[tone])}>
              <Icon className="size-3" strokeWidth={2.5} />
            </span>
            <span className="text-muted">{word}</span>{" "}
            <span className="font-medium tabular-nums">{figure(totalOf(buckets, [measure]))}</span>
          </li>
        ))}
      </ul>
      <div
        role="img"
        aria-label={`${label}: ${inWords(buckets, series)}`}
        className="flex gap-2 px-4 pt-6 pb-8 text-xs text-muted"
      >
        <div className="flex flex-col items-end justify-between leading-0 tabular-nums">
          {[top, top / 2, 0].map((count) => (
            <span key={count}>{count.toLocaleString("en", { notation: "compact" })}</span>
          ))}
        </div>
        <div className="relative flex h-40 min-w-0 grow border-y">
          <div className="absolute inset-x-0 top-1/2 border-t" />
          {buckets.map((bucket, at) => (
            <div
              key={bucket.start}
              title={`${nameOf(bucket, span)}: ${inWords([bucket], series)}`}
              className="relative flex min-w-0 flex-1 flex-col-reverse items-center hover:bg-sunken"
            >
              {series
                .filter(({ measure }) => bucket[measure] > 0)
                .map(({ measure, tone }) => (
                  <div
                    key={measure}
                    style={{ height: `${(bucket[measure] / top) * 100}%` }}
                    className={clsx(
                      "min-h-0.5 w-3/4 max-w-12 border-t border-surface forced-color-adjust-none",
                      FILLS[tone],
                    )}
                  />
                ))}
              {(buckets.length - 1 - at) % every === 0 && (
                <span className="absolute top-full mt-1.5 whitespace-nowrap">{nameOf(bucket, span)}</span>
              )}
            </div>
          ))}
        </div>
      </div>
      <Figures {...chart} />
    </>
  );
}
