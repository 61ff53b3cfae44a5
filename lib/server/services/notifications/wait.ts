import type { Events } from "../../events";

interface Watch {
  /** Resolves when an approval may have changed since the last call, the time is up, or the watch has ended. */
  next(timeoutMs: number): Promise<void>;
  /** Ends when its signal aborts or the server stops, too. */
  end(): void;
  readonly isOver: () => boolean;
}

/** Start it before reading, so that nothing is missed between a read and the wait that follows. */
export function watchApprovals(events: Events, signal: AbortSignal): Watch {
  let hasNews = false;
  let isOver = false;
  let wake = (): void => undefined;
  const unsubscribe = events.subscribe(({ topic }) => {
    if (topic === "shutdown") end();
    if (topic !== "approval" && topic !== "resync") return;
    hasNews = true;
    wake();
  });
  function end(): void {
    isOver = true;
    unsubscribe();
    signal.removeEventListener("abort", end);
    wake();
  }
  signal.addEventListener("abort", end);
  if (signal.aborted) end();

  async function next(timeoutMs: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    if (!hasNews && !isOver) await new Promise<void>((resolve) => (timer = setTimeout((wake = resolve), timeoutMs)));
    clearTimeout(timer);
    hasNews = false;
  }
  return { next, end, isOver: () => isOver };
}
