import { requestMessage } from "./prompt";
import type { RunState } from "./state";
import { failed } from "./transitions";
import { SlowPatternError } from "./vault/patterns";
import type { VaultPattern } from "./vault/types";
import { Vault } from "./vault/vault";
import { atOnce, type Clock, type Work } from "./work";

/** Throws only for a pattern that `patternFault` refuses. If the request cannot be hidden, the run has failed. */
export function newRun(request: string, patterns: VaultPattern[], now: Clock): RunState {
  return atOnce(makingRun(request, patterns, now));
}

export function* makingRun(request: string, patterns: VaultPattern[], now: Clock): Work<RunState> {
  const vault = new Vault({ patterns }, now);
  const stateWith = (seen: string): RunState => {
    const history = [requestMessage(seen, vault)];
    return { version: 1, request: { real: request, seen }, vault: vault.snapshot(), history, steps: [], planned: [] };
  };
  try {
    return stateWith((yield* vault.hiding(request)) as string);
  } catch (error) {
    if (!(error instanceof SlowPatternError)) throw error;
    return failed(stateWith(""), "internal_error", error.message);
  }
}
