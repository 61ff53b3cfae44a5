import { useEffect, useRef, useState } from "react";
import { messageOf } from "../fetch-own";
import type { Chosen } from "./chosen-files";
import type { Finding, Given, OnProgress } from "./finding";
import { verifyChosen } from "./verify-chosen";

const REPAINT_MS = 50;

export type Status = Finding | { done: number; total: number } | undefined;

/** A timer would be slowed to once a second in a tab that is not in front. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

export function useVerification(): {
  status: Status;
  start(chosen: Chosen | Promise<Chosen>, given: Given): Promise<void>;
  /** Stops the work and forgets its result. */
  reset(): void;
} {
  const [status, setStatus] = useState<Status>();
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  function reset(): void {
    current.current?.abort();
    setStatus(undefined);
  }

  async function start(chosen: Chosen | Promise<Chosen>, given: Given): Promise<void> {
    reset();
    const { signal } = (current.current = new AbortController());
    let paintedAt = 0;
    const onProgress: OnProgress = async (done, total) => {
      signal.throwIfAborted();
      if (performance.now() - paintedAt < REPAINT_MS) return;
      setStatus({ done, total });
      await nextTask();
      paintedAt = performance.now();
    };
    setStatus({ done: 0, total: 0 });
    const finding = await Promise.resolve(chosen)
      .then((files) => verifyChosen(files, given, onProgress))
      .catch((error: unknown): Finding => ({ tone: "danger", lines: ["Not verified", messageOf(error)] }));
    if (!signal.aborted) setStatus(finding);
  }
  return { status, start, reset };
}
