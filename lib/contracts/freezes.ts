export const FREEZE_PATH = "/freeze";

/** One `frozen` entry of the log. */
export interface FreezeRequest {
  /** An email address, or "operator" for the command line. */
  by: string;
  at: string;
  note: string | null;
}

/** A freeze that is in force. */
export interface Freeze extends FreezeRequest {
  /** Null if it covers all agents. */
  agent: string | null;
  /** Later freezes of the same scope, oldest first. */
  repeats: FreezeRequest[];
  /** Changes with each later freeze of the same scope. */
  revision: string;
}

export interface FreezeResult extends Pick<Freeze, "agent"> {
  /** The freeze of the same scope that was already in force, if there was one. */
  existing: Pick<Freeze, "by" | "at"> | null;
  /** Whether a note was added to `existing`. */
  isNoteAdded: boolean;
}

/** The sentence that the console and the command line show after a freeze. */
export function describeFreezeResult({ agent, existing, isNoteAdded }: FreezeResult): string {
  if (!existing) return `Froze ${agent ?? "all agents"}.`;
  const subject = agent ? `Agent ${agent} was` : "All agents were";
  const effect = isNoteAdded ? "Your note was added to that freeze." : "Nothing changed.";
  return `${subject} already frozen by ${existing.by} at ${existing.at.slice(0, 19).replace("T", " ")} UTC. ${effect}`;
}
