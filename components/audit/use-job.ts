import { useEffect, useRef, useState } from "react";
import { readEvents } from "@/components/ui/read-events";
import type { ActionFailure } from "@/lib/contracts/action";

export type JobState = "idle" | "running" | "done" | "cancelled" | ActionFailure;

const LOST: ActionFailure = {
  ok: false,
  code: "unavailable",
  message: "The connection was lost before the work had finished.",
  details: [],
};

export interface Job<Event> {
  state: JobState;
  /** `onEvent` says whether the event was the last: a stream that ends before that has failed. */
  start(body: unknown, onEvent: (event: Event) => boolean): Promise<void>;
  cancel(): void;
}

/** One run at a time of a route that streams events. Cancelling, or leaving the page, stops the server's work too. */
export function useJob<Event extends object>(path: string): Job<Event> {
  const [state, setState] = useState<JobState>("idle");
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  async function start(body: unknown, onEvent: (event: Event) => boolean): Promise<void> {
    current.current?.abort();
    const run = (current.current = new AbortController());
    const { signal } = run;
    let ending: JobState = LOST;
    setState("running");
    try {
      const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
      for await (const event of readEvents<Event>(response)) {
        signal.throwIfAborted();
        if ("code" in event && "details" in event) ending = event;
        else if (onEvent(event)) ending = "done";
      }
    } catch {
      if (signal.aborted) ending = "cancelled";
    }
    if (current.current === run) setState(ending);
  }
  return { state, start, cancel: () => current.current?.abort() };
}
