import { useEffect, useState } from "react";
import type { RecentRequest } from "@/lib/contracts/connect";

const INTERVAL_MS = 1500;
/** A forgotten tab stops asking. */
const WATCH_MS = 15 * 60_000;

interface Watch {
  requests: RecentRequest[];
  failure?: string | undefined;
  isPaused: boolean;
  resume(): void;
}

/** Polls, because pushing each decision to the console would put work on every decision's path. */
export function useRequests(agent: string): Watch {
  const [requests, setRequests] = useState<RecentRequest[]>([]);
  const [failure, setFailure] = useState<string>();
  const [isPaused, setPaused] = useState(false);

  useEffect(() => {
    if (isPaused) return;
    const stop = new AbortController();
    const until = Date.now() + WATCH_MS;
    let timer = setTimeout(poll);

    async function read(): Promise<void> {
      const response = await fetch(`/connect/requests?${new URLSearchParams({ agent })}`, { signal: stop.signal });
      const body: unknown = await response.json();
      if (response.ok) setRequests(body as RecentRequest[]);
      setFailure(response.ok ? undefined : (body as { detail: string }).detail);
    }

    async function poll(): Promise<void> {
      if (!document.hidden) await read().catch(() => stop.signal.aborted || setFailure("The server does not answer."));
      if (stop.signal.aborted) return;
      if (Date.now() < until) timer = setTimeout(poll, INTERVAL_MS);
      else setPaused(true);
    }

    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [agent, isPaused]);

  return { requests, failure, isPaused, resume: () => setPaused(false) };
}
