// A run as the signed log tells it.
import { stateAt } from "@/lib/approval/machine";
import { Problem } from "@/lib/contracts/problem";
import type { RunStep } from "@/lib/contracts/runs";
import type { EntryOf } from "@/lib/evidence/entries";
import type { JsonObject } from "@/lib/json/value";
import type { Both, Step, StepStatus } from "@/lib/loop/state";
import type { VaultEntry } from "@/lib/loop/vault/types";
import { requestOf } from "../../ids";
import { readAttachments } from "../../log/attachments";
import { type ProvedEntry, proveEntries } from "../../log/entries";
import { searchRows } from "../../log/search";
import { readStories } from "../../log/story";
import { integrityFailure, type LogView } from "../../log/view";
import { replayApprovals } from "../approvals/load";

const RUN_TYPES = ["run_started", "run_step", "run_ended"] as const;
/** Far more than a run of ten steps writes. */
const MAX_ENTRIES = 200;

/** What is kept beside a run's entries. Each has the parts that are new with it. */
export interface Texts extends Partial<Pick<Step, "args" | "rationale" | "reason" | "result" | "error">> {
  request?: Both<string>;
  summary?: Both<string>;
  tokens?: VaultEntry[];
}

export const asTexts = (texts: Texts): JsonObject => texts as JsonObject;

export type LoggedStep = Texts & { status: StepStatus } & Pick<
    RunStep,
    "number" | "at" | "capability" | "decision" | "decisionId" | "ruleId" | "logIndex" | "approval"
  >;

export interface Transcript {
  started: EntryOf<"run_started"> & Texts;
  steps: LoggedStep[];
  ended: (EntryOf<"run_ended"> & Texts) | undefined;
  tokens: VaultEntry[];
  erased: boolean;
}

/** For endings that come from outside the loop, and so have no words of their own. */
const REASONS: Record<string, string> = {
  rejected: "A reviewer rejected the request.",
  expired: "The approval expired before it was used.",
  withdrawn: "The agent withdrew the request.",
  frozen: "A person stopped the agent while the run was waiting.",
  agent_revoked: "The agent was revoked while the run was waiting.",
  owner_disabled: "The agent's owner was disabled while the run was waiting.",
  owner_changed: "The agent's owner changed while the run was waiting.",
  restored: "The database was put back to an earlier state while the run was waiting.",
  starter_removed: "The person who started the run is no longer an admin.",
  abandoned: "The server that was driving the run stopped or lost its database.",
  session_damaged: "The stored session or its approval was edited in the database.",
};

export function reasonOf({ code, reason }: NonNullable<Transcript["ended"]>): string | undefined {
  return reason ?? (code && REASONS[code]);
}

/** The entry that put an approval to reviewers, if a run did. */
export async function findWaitingStep(view: LogView, approvalId: string): Promise<EntryOf<"run_step"> | undefined> {
  const request = requestOf(approvalId, "apr");
  if (!request) return undefined;
  const decision = `dec_${request}`;
  const page = { before: view.head.size, order: "oldest", limit: 1 } as const;
  const found = await searchRows(view.db, { decision, types: ["run_step"] }, page);
  const entry = found.length > 0 ? (await proveEntries(view, found))[0]!.entry : undefined;
  return entry?.type === "run_step" && entry.decision_id === decision && entry.status === "waiting" ? entry : undefined;
}

async function findEntries(view: LogView, id: string): Promise<ProvedEntry<EntryOf<(typeof RUN_TYPES)[number]>>[]> {
  const page = { before: view.head.size, order: "oldest", limit: MAX_ENTRIES } as const;
  const found = requestOf(id, "run") ? await searchRows(view.db, { correlation: id, types: [...RUN_TYPES] }, page) : [];
  if (found.length === 0) throw new Problem("not_found", "There is no such run.");
  const proved = await proveEntries(view, found);
  if (
    proved[0]!.entry.type !== "run_started" ||
    proved.some(({ entry }) => !("run_id" in entry) || entry.run_id !== id)
  ) {
    throw integrityFailure("the search rows of this run do not match its entries.");
  }
  return proved as ProvedEntry<EntryOf<(typeof RUN_TYPES)[number]>>[];
}

/** Once a run has ended, nobody will say what became of a step that was still open. */
const AFTER_THE_END: Partial<Record<StepStatus, StepStatus>> = { running: "outcome_unknown", waiting: "not_run" };

/** `view` must be a snapshot. */
export async function readTranscript(view: LogView, id: string): Promise<Transcript> {
  const proved = await findEntries(view, id);
  const attachments = await readAttachments(view, proved);
  const lines = proved.map(({ entry }, at) => ({ ...(attachments[at]?.fields as Texts | undefined), ...entry }));
  const ended = lines.find((line) => line.type === "run_ended");
  const merged = new Map<string, EntryOf<"run_step"> & Texts>();
  for (const line of lines) {
    if (line.type === "run_step") merged.set(line.decision_id, { ...merged.get(line.decision_id), ...line });
  }
  const stories = await readStories(
    view,
    [...merged.keys()].map((decisionId) => decisionId.slice(-32)),
  );
  const asked = [...stories.values()].flatMap(({ decision }) => decision.entry.approval?.id ?? []);
  const approvals = asked.length > 0 ? (await replayApprovals(view, asked)).map(({ approval }) => approval) : [];

  const steps = [...merged].map(
    ([decisionId, { step, status, args, rationale, reason, result, error }]): LoggedStep => {
      const story = stories.get(decisionId.slice(-32));
      if (!story) throw integrityFailure(`the decision of step ${step} of this run has no search row.`);
      const { at, capability, record } = story.decision.entry;
      const approval = approvals.find((each) => each.decisionId === decisionId);
      return {
        ...{ number: step, at, capability, decisionId, args, rationale, reason, result, error },
        status: (ended && AFTER_THE_END[status]) ?? status,
        decision: record.decision,
        ruleId: record.matched_rule_ids[0] ?? null,
        logIndex: story.decision.index,
        approval: approval ? { id: approval.id, state: stateAt(approval, view.now) } : null,
      };
    },
  );
  return {
    started: lines[0] as Transcript["started"],
    steps,
    ended,
    tokens: [...new Map(lines.flatMap(({ tokens = [] }) => tokens).map((each) => [each.token, each])).values()],
    erased: proved.some(({ entry }, at) => entry.attachment_digest && !attachments[at]),
  };
}
