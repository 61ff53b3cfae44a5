import { useEffect, useRef, useState } from "react";
import { readEvents } from "@/components/ui/read-events";
import type { ActionFailure } from "@/lib/contracts/action";
import { BACKTEST_PATH, type BacktestEvent } from "@/lib/contracts/backtest";

export interface Run {
  /** The file that was tested, which may since have been edited. */
  source: string;
  event: BacktestEvent;
  ending?: "cancelled" | ActionFailure;
}

const LOST: ActionFailure = {
  ok: false,
  code: "unavailable",
  message: "The connection was lost before the backtest had finished.",
  details: [],
};

/** One backtest at a time. Cancelling, or leaving the page, stops the server's work too. */
export function useBacktest(): {
  run: Run | undefined;
  start: (source: string, period: Record<string, string>) => Promise<void>;
  cancel: () => void;
} {
  const [run, setRun] = useState<Run>();
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  async function start(source: string, period: Record<string, string>): Promise<void> {
    const { signal } = (current.current = new AbortController());
    let event: BacktestEvent = { done: 0, total: 0 };
    let ending: Run["ending"] = LOST;
    setRun({ source, event });
    try {
      const address = `${BACKTEST_PATH}?${new URLSearchParams(period)}`;
      for await (const next of readEvents<BacktestEvent>(
        await fetch(address, { method: "POST", body: source, signal }),
      )) {
        if ("ok" in next) ending = next;
        else setRun({ source, event: (event = next) });
      }
    } catch {
      if (signal.aborted) ending = "cancelled";
    }
    if (!event.report) setRun({ source, event, ending });
  }
  return { run, start, cancel: () => current.current?.abort() };
}
