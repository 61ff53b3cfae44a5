import { useMemo } from "react";
import type { ShownEntry } from "@/lib/contracts/audit";
import { type ReadEntry, readEntry } from "./checks";
import type { Witness } from "./use-witness";

export function useEntries(shown: readonly ShownEntry[], { checkpoint, verdict }: Witness): ReadEntry[] {
  return useMemo(() => shown.map((entry) => readEntry(entry, checkpoint, verdict)), [shown, checkpoint, verdict]);
}
