"use client";

import { History } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Select, TextField } from "@/components/ui/fields";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { BacktestReportView } from "./backtest-report";
import { type Run, useBacktest } from "./use-backtest";

const DAY_MS = 24 * 60 * 60 * 1000;
const PERIODS = { 1: "Last 24 hours", 7: "Last 7 days", 30: "Last 30 days", all: "All time", dates: "Between dates" };

function periodOf(chosen: string, dates: { from: string; to: string }): Record<string, string> {
  if (chosen === "all") return {};
  if (chosen !== "dates") return { from: new Date(Date.now() - Number(chosen) * DAY_MS).toISOString() };
  return {
    ...(dates.from && { from: new Date(dates.from).toISOString() }),
    ...(dates.to && { to: new Date(Date.parse(dates.to) + DAY_MS).toISOString() }),
  };
}

function Outcome({ run: { event, ending }, isCurrent }: { run: Run; isCurrent: boolean }): ReactNode {
  const read = `${event.done.toLocaleString("en")} of ${event.total.toLocaleString("en")} entries`;
  if (ending === "cancelled") return <Notice tone="neutral">Cancelled after {read}.</Notice>;
  if (ending) return <FailureNotice failure={ending} />;
  if (event.report && !isCurrent)
    return <Notice tone="caution">The rules have changed. Run the backtest again.</Notice>;
  if (event.report) return <BacktestReportView report={event.report} />;
  return (
    <div className="flex flex-col gap-2">
      <Progress label="Backtest" value={event.done} max={event.total} />
      <p className="text-xs text-muted tabular-nums">{event.total > 0 ? `Read ${read}` : "Starting…"}</p>
    </div>
  );
}

/** Replays logged decisions against the policy file `source`. */
export function BacktestPanel({ source }: { source: string }): ReactNode {
  const { run, start, cancel } = useBacktest();
  const [period, setPeriod] = useState("30");
  const [dates, setDates] = useState({ from: "", to: "" });
  const isRunning = run !== undefined && !run.ending && !run.event.report;

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (isRunning) cancel();
    else void start(source, periodOf(period, dates));
  }
  return (
    <Card
      title="Backtest"
      description="Replays logged decisions against these rules and today’s catalog. Nothing runs."
    >
      <form onSubmit={submit} className="flex flex-wrap items-end gap-3">
        <Select label="Period" value={period} onChange={({ target }) => setPeriod(target.value)}>
          {Object.entries(PERIODS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        {period === "dates" &&
          (["from", "to"] as const).map((end) => (
            <TextField
              key={end}
              type="date"
              max="9998-12-31"
              label={end === "from" ? "First day (UTC)" : "Last day (UTC)"}
              value={dates[end]}
              onChange={({ target }) => setDates({ ...dates, [end]: target.value })}
            />
          ))}
        <Button type="submit">
          {!isRunning && <History />}
          {isRunning ? "Cancel backtest" : "Run backtest"}
        </Button>
      </form>
      {run && <Outcome run={run} isCurrent={run.source === source} />}
    </Card>
  );
}
