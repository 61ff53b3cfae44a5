// One request's story, replayed in the browser with the state machine that the server itself uses.
import { advance, type Approval, approvalOpenedBy, isStep, refusalOf, stateAt } from "@/lib/approval/machine";
import type { EntryOf } from "@/lib/evidence/entries";
import { letsRun } from "@/lib/evidence/record";
import type { Check, ReadEntry } from "./checks";

export interface Story {
  decision: ReadEntry & { entry: EntryOf<"decision"> };
  /** Its state is as of the time given. */
  approval: Approval | undefined;
  /** `unknown`: it was cleared to run, and the agent has not said what came of it. */
  outcome: EntryOf<"outcome">["status"] | "unknown" | "not_run";
  check: Check;
}

function isDecision(read: ReadEntry): read is Story["decision"] {
  return read.entry?.type === "decision";
}

/** Undefined if none of the entries, given oldest first, is a decision that can be read. */
export function tellStory(entries: readonly ReadEntry[], now: string): Story | undefined {
  const decision = entries.find(isDecision);
  if (!decision) return undefined;
  const { record } = decision.entry;
  let approval = approvalOpenedBy(decision.entry);
  let reported: EntryOf<"outcome"> | undefined;
  let fault: string | undefined;
  const isCleared = (): boolean => letsRun(record) || approval?.state === "consumed";

  for (const { index, entry } of entries) {
    if (!entry || entry === decision.entry) continue;
    const unfounded = `Entry ${index} does not follow from those before it: one may be hidden or altered.`;
    if (!("decision_id" in entry) || entry.decision_id !== record.decision_id) {
      fault ??= `Entry ${index} is shown with this request but belongs to another.`;
    } else if (isStep(entry)) {
      if (approval && !refusalOf(approval, entry)) approval = advance(approval, entry);
      else fault ??= unfounded;
    } else if (entry.type === "outcome") {
      if (!isCleared()) fault ??= unfounded;
      reported = entry;
    }
  }
  return {
    decision,
    approval: approval && { ...approval, state: stateAt(approval, now) },
    outcome: reported?.status ?? (isCleared() ? "unknown" : "not_run"),
    check: fault
      ? { status: "failed", detail: fault }
      : { status: "passed", detail: "Each step shown follows from those before it, for the same hash and in time." },
  };
}
