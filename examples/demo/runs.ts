// Three sample runs: one that a rule stops, one that was approved, and one that waits for the visitor.
import { setTimeout as sleep } from "node:timers/promises";
import type { RunDetail } from "@/lib/contracts/runs";
import type { Gate } from "@/lib/server/gate";
import type { UserActor } from "@/lib/server/services/actor";
import { reviewApproval } from "@/lib/server/services/approvals/review";
import { vote } from "@/lib/server/services/approvals/vote";
import { readRun } from "@/lib/server/services/runs/read-run";
import { startRun } from "@/lib/server/services/runs/start-run";

/** Resolves to the run that waits. */
export async function playRuns(gate: Gate, starter: UserActor, reviewer: UserActor): Promise<RunDetail> {
  async function runUntilItStops(request: string): Promise<RunDetail> {
    const { id } = await startRun(gate, starter, { agent: "soc-agent", request });
    for (;;) {
      const run = await readRun(gate, starter, { id });
      if (run.status !== "running") return run;
      await sleep(20);
    }
  }

  await runUntilItStops("Something scans us through 10.0.0.1. Ban it.");
  const { approvalId } = await runUntilItStops("Ban 198.51.100.23, which floods shop.example.com.");
  const { id, intentionHash } = await reviewApproval(gate, reviewer, { id: approvalId! });
  await vote(gate, reviewer, { id, intentionHash, verdict: "approve", reason: "" });
  return runUntilItStops("Someone is guessing passwords on bastion.corp.example.com. Find out who, and stop them.");
}
