import { MAX_PENDING_PER_AGENT } from "@/lib/contracts/approvals";
import type { Verdict } from "@/lib/policy/judge";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";

// Remembering who is at the limit lets a flood be refused by group commit, without a locked transaction each.
// The memory can only block, and is dropped as soon as a place may have come free.
const fullUntil = new WeakMap<Gate, Map<string, number>>();
const MAX_MEMORY_MS = 1000;

export function overLimit(verdict: Verdict): Verdict {
  const reason = `This agent already has ${MAX_PENDING_PER_AGENT} requests waiting for review.`;
  return { ...verdict, decision: "block", reasonCodes: ["too_many_pending"], reason };
}

export function isKnownToBeFull(gate: Gate, agent: string): boolean {
  return (fullUntil.get(gate)?.get(agent) ?? 0) > performance.now();
}

export async function isFull(gate: Gate, { db, now }: LogTransaction, agent: string): Promise<boolean> {
  const { _count, _min } = await db.approval.aggregate({
    where: { agent, state: "pending", deadline: { gt: now } },
    _count: true,
    _min: { deadline: true },
  });
  if (_count < MAX_PENDING_PER_AGENT) return false;
  const untilFirstExpiry = _min.deadline!.getTime() - Date.parse(now);
  memoryOf(gate).set(agent, performance.now() + Math.min(MAX_MEMORY_MS, untilFirstExpiry));
  return true;
}

function memoryOf(gate: Gate): Map<string, number> {
  if (!fullUntil.has(gate)) {
    const memory = new Map<string, number>();
    fullUntil.set(gate, memory);
    gate.events.subscribe((event) => event.topic === "approval" && memory.delete(event.agent));
  }
  return fullUntil.get(gate)!;
}
