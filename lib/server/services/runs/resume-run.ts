import { isOpen } from "@/lib/approval/machine";
import type { ApprovalBody } from "@/lib/contracts/approvals";
import { isProblem, Problem } from "@/lib/contracts/problem";
import type { RunBody } from "@/lib/contracts/run-body";
import type { Run as RunRow } from "../../db/generated/client";
import type { Gate } from "../../gate";
import type { LogView } from "../../log/view";
import { actorName, type AgentActor } from "../actor";
import { appendAlarm, raisingAlarm } from "../alarms/raise";
import { cancelApproval } from "../approvals/cancel";
import { settleApprovals } from "../approvals/close";
import { getApproval } from "../approvals/get";
import { requireArgumentAccess } from "../approvals/key-access";
import { checkScope } from "../decisions/scope";
import { resultsOf, runBody } from "./body";
import type { Drive } from "./drive";
import { endRun } from "./end-run";
import { obstacleToCall } from "./executors/lookup";
import { requireModel } from "./loop-status";
import { unsealSession } from "./row";
import { LARGE_RUN_SIZE } from "./sizes";
import { findWaitingStep, readTranscript, reasonOf, type Transcript } from "./transcript";
import { takeTurn } from "./turns";

const ALREADY_RESUMED = {
  status: "failed",
  code: "already_resumed",
  reason: "This approval has already been used, and its step is not run again.",
} as const;

/** A run started in the console is that person's, and resumes by itself. */
async function ownTranscript(gate: Gate, agent: AgentActor, approvalId: string): Promise<Transcript> {
  const read = async (view: LogView): Promise<Transcript | undefined> => {
    const waiting = await findWaitingStep(view, approvalId);
    return waiting && readTranscript(view, waiting.run_id);
  };
  const transcript = await gate.runs.readings.offer(agent.name, async (enter) => {
    await enter();
    return raisingAlarm(gate, approvalId, () => gate.log.read(read));
  });
  if (transcript?.started.actor === actorName(agent)) return transcript;
  throw new Problem("not_found", "No run of this agent's has asked for that approval.");
}

/** The answer for an approval that no session waits for any more. */
async function afterwards(gate: Gate, agent: AgentActor, id: string): Promise<RunBody> {
  const { started, steps, ended } = await ownTranscript(gate, agent, id);
  const approval = await getApproval(gate, agent, { id });
  const body = { run_id: started.run_id, results: resultsOf(steps) };
  if (approval.state === "consumed") return { ...ALREADY_RESUMED, ...body };
  if (!ended) return { status: "failed", ...body, code: "session_damaged", reason: "The run's session is missing." };
  const reason = [reasonOf(ended) ?? ended.code, rejectionOf(approval)].filter(Boolean).join(" ");
  return { status: ended.status, ...body, code: ended.code, reason };
}

function rejectionOf({ reviews }: ApprovalBody): string | null | undefined {
  return reviews.find(({ verdict }) => verdict === "reject")?.reason;
}

export function endDamagedRun({ log }: Gate, { id, approvalId }: Pick<RunRow, "id" | "approvalId">): Promise<void> {
  return log.transact(async (transaction) => {
    if ((await transaction.db.run.count({ where: { id, approvalId, endedAt: null } })) === 0) return;
    await appendAlarm(transaction, id, "A suspended run or its approval was edited in the database.");
    await endRun(transaction, { id }, { actor: "system", status: "failed", code: "session_damaged" });
  });
}

/** Goes on from a session if its approval has been given. Undefined if the session is over. */
export function resumeSuspended(
  gate: Gate,
  agent: AgentActor,
  { id, approvalId }: Pick<RunRow, "id" | "approvalId">,
  signal?: AbortSignal,
): Promise<RunBody | undefined> {
  return gate.runs.large.offer(agent.name, async (enterLarge) => {
    // Before it is read, as any number of requests may ask for it at once.
    const large = await gate.db.$queryRaw<unknown[]>`
      SELECT id FROM runs WHERE id = ${id} AND octet_length(session) > ${LARGE_RUN_SIZE}::int`;
    if (large.length > 0) await enterLarge().then(takeTurn);
    const row = await gate.db.run.findFirst({ where: { id, approvalId } });
    return row ? resumeRow(gate, row, { agent, enterLarge, signal }) : undefined;
  });
}

async function resumeRow(gate: Gate, row: RunRow, drive: Omit<Drive, "slot" | "state">): Promise<RunBody | undefined> {
  const { agent } = drive;
  // Read first, as that also brings in a key that was rotated on another instance.
  const approval = await getApproval(gate, agent, { id: row.approvalId! });
  const state = unsealSession(gate.keys, row);
  if (!state) return void (await endDamagedRun(gate, row));
  // An expiry counts from its moment. This logs it, which purges the session.
  if (!isOpen(approval.state)) return void (await settleApprovals(gate));
  const waiting = runBody(row.id, state.ending!, state.steps);
  if (approval.state === "pending") return waiting;

  const configuration = await gate.log.configuration();
  const { capability } = state.steps.at(-1)!;
  const reason =
    checkScope(configuration, agent.name, capability)?.reason ?? obstacleToCall(gate, configuration, capability);
  if (reason) return { ...waiting, reason };
  requireModel(gate);
  const { id, startedBy } = row;
  return gate.runs.occupy({ id, agent: agent.name, startedBy }, async (slot) => {
    const result = await gate.runs.drive(gate, { ...drive, slot, state });
    if (slot.leasedUntil > 0 || result.status !== "failed") return runBody(id, result, result.steps);
    if (result.code === "already_resumed") return undefined;
    // The run has not failed: it still waits, and may be resumed again.
    throw new Problem("unavailable", result.reason);
  });
}

/** It never approves: while the approval is pending, the answer is `suspended`. */
export async function resumeRun(gate: Gate, agent: AgentActor, id: string, signal?: AbortSignal): Promise<RunBody> {
  await requireArgumentAccess(gate, agent, id);
  const where = { approvalId: id, agent: agent.name, startedBy: null };
  const row = await gate.db.run.findFirst({ where, omit: { session: true } });
  return (row && (await resumeSuspended(gate, agent, row, signal))) ?? afterwards(gate, agent, id);
}

/** The agent's own cancellation, which ends the run. A person rejects in the console. */
export async function rejectRun(gate: Gate, agent: AgentActor, id: string): Promise<RunBody> {
  await requireArgumentAccess(gate, agent, id);
  await ownTranscript(gate, agent, id);
  await cancelApproval(gate, agent, id).catch((error: unknown) => {
    if (!isProblem(error) || !["approval_expired", "approval_rejected", "already_consumed"].includes(error.code))
      throw error;
    return settleApprovals(gate);
  });
  return afterwards(gate, agent, id);
}
