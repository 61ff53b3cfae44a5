import { useEffect, useState } from "react";
import { z } from "zod";
import type { Consistency } from "@/lib/contracts/audit";
import { fetchOwn } from "./fetch-own";
import { claimedCheckpoint, type Memory, type Verdict, witness } from "./witness";

const STORAGE_KEY = "countersign.witness";
const memorySchema = z.object({ key: z.string(), checkpoint: z.string(), isConfirmed: z.boolean() });

/** What this browser remembers of the log, or null if it has never seen it. */
export function recall(): Memory | null {
  try {
    return memorySchema.parse(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null"));
  } catch {
    return null;
  }
}

function remember(memory: Memory): void {
  localStorage.setItem(STORAGE_KEY, JSON.stringify(memory));
}

async function fetchProofs(sizes: number[]): Promise<Consistency> {
  return (await fetchOwn(`/audit/consistency?${sizes.map((size) => `size=${size}`).join("&")}`)).json();
}

async function judge(checkpoint: string): Promise<Verdict> {
  const verdict = await witness(checkpoint, recall(), fetchProofs);
  if (verdict.alarm) return verdict;
  // Another tab may have seen a later checkpoint in the meantime, and that one must not be forgotten.
  const meanwhile = recall();
  const sizeOf = (memory: Memory): number => claimedCheckpoint(memory.checkpoint).size;
  if (!meanwhile || sizeOf(meanwhile) < sizeOf(verdict.memory)) remember(verdict.memory);
  return verdict;
}

export interface Witness {
  checkpoint: string;
  /** Undefined until this browser has checked `checkpoint`. The server never renders a verdict. */
  verdict: Verdict | undefined;
  trust(memory: Memory): void;
  retry(): void;
}

export function useWitness(checkpoint: string): Witness {
  const [attempt, setAttempt] = useState(0);
  const [judged, setJudged] = useState<{ checkpoint: string; verdict: Verdict }>();
  useEffect(() => {
    let isCurrent = true;
    void judge(checkpoint)
      .catch((): Verdict => ({ alarm: "unproved", message: "This browser does not let the page store anything." }))
      .then((verdict) => isCurrent && setJudged({ checkpoint, verdict }));
    return () => void (isCurrent = false);
  }, [checkpoint, attempt]);
  const retry = (): void => setAttempt((count) => count + 1);
  return {
    checkpoint,
    verdict: judged?.checkpoint === checkpoint ? judged.verdict : undefined,
    trust(memory) {
      remember(memory);
      retry();
    },
    retry,
  };
}
