import type { z } from "zod";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { type RunBody, runRequestSchema } from "@/lib/contracts/run-body";
import { EXECUTOR_HELP, startRunSchema } from "@/lib/contracts/runs";
import { makingRun } from "@/lib/loop/new-run";
import type { RunState } from "@/lib/loop/state";
import { inSlices } from "@/lib/loop/work";
import type { Gate } from "../../gate";
import { newId } from "../../ids";
import { findClaim } from "../../log/claims";
import { type Claim, draftEntry } from "../../log/draft";
import { actorName, type AgentActor, authorize, type UserActor } from "../actor";
import { requireKeyInForce } from "../agents/authenticate";
import { refuseUnlessAdmin } from "../changes/participant";
import { claimOfKey } from "../idempotency";
import { readLoopSettings } from "../loop-settings/store";
import { actingAgents } from "./acting";
import { runBody } from "./body";
import { requireModel } from "./loop-status";
import { offeredTools, runnableNamespaces } from "./model/offered-tools";
import { replayRun } from "./replay-run";
import { LEASE_MS, leaseFrom } from "./row";
import type { Slot } from "./runner";
import { asTexts } from "./transcript";
import { takeTurn } from "./turns";

/** The run is in the log before the model hears of it. Undefined if another has made its claim first. */
async function begin(
  gate: Gate,
  slot: Slot,
  agent: AgentActor,
  request: string,
  { user, claim }: { user?: UserActor; claim?: Claim | undefined },
): Promise<RunState | undefined> {
  requireModel(gate);
  const configuration = await gate.log.configuration();
  if (runnableNamespaces(configuration).length === 0) throw new Problem("loop_not_set_up", EXECUTOR_HELP);
  if (offeredTools(configuration, agent.name).length === 0) {
    throw new Problem("loop_not_set_up", `No capability in the scope of ${agent.name} has an executor.`);
  }
  const patterns = readLoopSettings(gate.keys, configuration, "pattern").map(({ name, pattern }) => ({
    name,
    pattern,
  }));
  const clock = (): number => performance.now();
  const state = await inSlices(makingRun(request, patterns, clock), clock, takeTurn);
  if (state.ending?.status === "failed") throw new Problem("too_large", state.ending.reason);
  const askedAt = performance.now();
  const hasBegun = await gate.log.transact(async (transaction) => {
    requireKeyInForce(await transaction.configuration(), agent);
    const demoted = user && (await refuseUnlessAdmin(transaction, user));
    if (demoted) throw demoted;
    const { run } = slot;
    const { db, now } = transaction;
    if (claim && (await findClaim(db, claim)) !== undefined) return false;
    const entry = { type: "run_started", actor: actorName(user ?? agent), run_id: run.id, agent: run.agent } as const;
    const texts = asTexts({ request: state.request, tokens: state.vault.entries });
    const logIndex = transaction.appendDraft(draftEntry(entry, now, texts, claim));
    await db.run.createMany({
      data: { ...run, logIndex, status: "running", startedAt: now, leasedUntil: leaseFrom(now) },
    });
    transaction.announce({ topic: "run", id: run.id });
    return true;
  });
  if (!hasBegun) return undefined;
  slot.leasedUntil = askedAt + LEASE_MS;
  return state;
}

/** An agent's own run. It answers once the run is suspended or has ended. `signal` stops it before its next step. */
export async function executeRun(
  gate: Gate,
  agent: AgentActor,
  input: unknown,
  { idempotencyKey, signal }: { idempotencyKey?: string | undefined; signal?: AbortSignal } = {},
): Promise<RunBody> {
  const { request } = parseInput(runRequestSchema, input);
  const claim = claimOfKey(`run:${agent.name}`, idempotencyKey);
  // A retry needs no slot, model or executor.
  const index = claim && (await findClaim(gate.db, claim));
  if (index !== undefined) return replayRun(gate, agent, { request, index }, signal);
  const run = { id: `run_${newId()}`, agent: agent.name, startedBy: null };
  const body = await gate.runs.occupy(run, async (slot) => {
    const state = await begin(gate, slot, agent, request, { claim });
    if (!state) return undefined;
    const result = await gate.runs.large.offer(agent.name, (enterLarge) =>
      gate.runs.drive(gate, { slot, agent, state, enterLarge, signal }),
    );
    return runBody(run.id, result, result.steps);
  });
  return body ?? executeRun(gate, agent, input, { idempotencyKey, signal });
}

/** A person's run, as an agent of their choice and on their behalf. It answers once the run has begun. */
export async function startRun(
  gate: Gate,
  user: UserActor,
  input: z.input<typeof startRunSchema>,
): Promise<{ id: string }> {
  authorize(user, "runs.start");
  const { agent: name, request } = parseInput(startRunSchema, input);
  const agent = actingAgents(await gate.log.configuration()).get(name);
  if (!agent) throw new Problem("not_found", `There is no agent named ${name} with a key in force.`);
  const run = { id: `run_${newId()}`, agent: name, startedBy: user.email };
  return new Promise((resolve, reject) => {
    const work = async (slot: Slot): Promise<void> => {
      const state = (await begin(gate, slot, agent, request, { user }))!;
      resolve({ id: run.id });
      await gate.runs.large.offer(name, (enterLarge) => gate.runs.drive(gate, { slot, agent, state, enterLarge }));
    };
    gate.runs.occupy(run, work).catch(reject);
  });
}
