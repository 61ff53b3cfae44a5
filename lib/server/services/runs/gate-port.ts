import type { ApprovalBody } from "@/lib/contracts/approvals";
import { isProblem, Problem, type ProblemCode } from "@/lib/contracts/problem";
import type { Allowed, GatePort, Held } from "@/lib/loop/ports";
import type { RunState } from "@/lib/loop/state";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { integrityFailure } from "../../log/view";
import type { AgentActor } from "../actor";
import { cancelApproval } from "../approvals/cancel";
import { consumeApproval } from "../approvals/consume";
import { type Authorized, authorizedByVerdict } from "../decisions/authorized";
import { decide } from "../decisions/decide";
import { reportOutcome } from "../decisions/report-outcome";
import type { Journal } from "./journal";
import { LEASE_MS, leaseFrom, sealSession } from "./row";
import type { Slot } from "./runner";

const REFUSALS: ProblemCode[] = ["approval_rejected", "approval_expired", "approval_cancelled", "policy_changed"];

function held({ id, decision_id, intention_hash, url, expires_at }: ApprovalBody, reason: string): Held {
  const approval = { id, intentionHash: intention_hash, url, expiresAt: expires_at };
  return { decision: "require_approval", decisionId: decision_id, reason, approval };
}

/** The loop's way to the same `decide`, approvals and outcomes that every agent uses. */
export function gatePort(
  gate: Gate,
  { slot, agent, state, journal }: { slot: Slot; agent: AgentActor; state: RunState; journal: Journal },
): GatePort<Authorized> {
  const { run } = slot;

  /** In the transaction that opens the approval, so that neither exists without the other. */
  async function suspend(transaction: LogTransaction, approvalId: string, suspended: RunState): Promise<void> {
    const session = sealSession(transaction.keys, run, approvalId, suspended);
    const data = { status: "suspended", leasedUntil: null, approvalId, session };
    const { count } = await transaction.db.run.updateMany({ where: { id: run.id, status: "running" }, data });
    if (count === 0) throw new Problem("conflict", "The run has already ended.");
    journal.writeIn(transaction, suspended);
  }

  /** In the transaction that consumes the approval. With the session gone, nothing can run this step again. */
  async function wake(transaction: LogTransaction, approvalId: string, askedAt: number): Promise<void> {
    const data = { status: "running", leasedUntil: leaseFrom(transaction.now), approvalId: null, session: null };
    const { count } = await transaction.db.run.updateMany({ where: { id: run.id, approvalId }, data });
    if (count === 0) throw integrityFailure("the run that waited for this approval no longer does.");
    journal.writeIn(transaction, {
      ...state,
      steps: state.steps.with(-1, { ...state.steps.at(-1)!, status: "running" }),
    });
    transaction.afterCommit.push(() => (slot.leasedUntil = askedAt + LEASE_MS));
  }

  return {
    async decide(action, suspendedBy, startedBy) {
      let beside: Promise<void> | undefined;
      const request = { ...action, on_behalf_of: run.startedBy ?? undefined, correlation: { correlation_id: run.id } };
      const { decision, reason, record, approval } = await decide(gate, agent, request, {
        isConsoleRun: run.startedBy !== null,
        onApproval: (transaction, opened, why) => suspend(transaction, opened.id, suspendedBy(held(opened, why))),
        onPermit({ decision, decision_id }, why, epoch) {
          const started = startedBy({
            decision: decision as Allowed["decision"],
            decisionId: decision_id,
            reason: why,
          });
          // If this fails, the step is written when the loop saves it.
          beside = journal.writeBeside(started, epoch).catch(() => undefined);
        },
      }).finally(() => beside);
      if (approval) return held(approval, reason);
      const permit = authorizedByVerdict(record, { agent: agent.name, ...action });
      const decided = { decisionId: record.decision_id, reason };
      if (!permit) return { ...decided, decision: "block" };
      return { ...decided, decision: decision === "warn" ? "warn" : "allow", permit };
    },

    async consume({ id }, { capability, args }) {
      const askedAt = performance.now();
      try {
        const resume = (transaction: LogTransaction): Promise<void> => wake(transaction, id, askedAt);
        return { status: "consumed", permit: await consumeApproval(gate, agent, id, { capability, args }, resume) };
      } catch (error) {
        if (!isProblem(error)) throw error;
        if (error.code === "already_consumed") return { status: "taken" };
        if (REFUSALS.includes(error.code)) return { status: "refused", reason: error.message };
        throw error;
      }
    },

    // The result is bound by the step's salted digest. A bare one would let a short result be guessed from the log.
    report: async ({ decisionId }, status) => void (await reportOutcome(gate, agent, decisionId, { status })),
    withdraw: async ({ id }) => void (await cancelApproval(gate, agent, id)),
  };
}
