import { type OutcomeBody, outcomeRequestSchema } from "@/lib/contracts/decisions";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { letsRun } from "@/lib/evidence/record";
import { nowText } from "../../clock";
import type { Gate } from "../../gate";
import { requestOf } from "../../ids";
import { claimOn } from "../../log/claims";
import type { Configuration } from "../../log/configuration";
import { draftEntry } from "../../log/draft";
import { readStory } from "../../log/story";
import { actorName, type AgentActor } from "../actor";
import { requireKeyInForce } from "../agents/authenticate";
import { raisingAlarm } from "../alarms/raise";
import { takePermit } from "./fresh-permits";

/** Records, once, how an action that was let run ended. Sending the same report again is harmless. */
export async function reportOutcome(
  gate: Gate,
  agent: AgentActor,
  decisionId: string,
  input: unknown,
): Promise<OutcomeBody> {
  const report = { decision_id: decisionId, ...parseInput(outcomeRequestSchema, input) };
  const cached = gate.log.cachedConfiguration;
  if (cached && takePermit(gate, decisionId, agent.name)) {
    requireKeyInForce(cached, agent);
    const logged = await append(gate, cached, agent, report);
    if (logged) return logged;
  }

  const request = requestOf(decisionId, "dec");
  for (let attempts = 0; attempts < 20; attempts++) {
    const configuration = await gate.log.configuration();
    requireKeyInForce(configuration, agent);
    const story =
      request && (await raisingAlarm(gate, decisionId, async () => readStory(await gate.log.view(), request)));
    if (!story || story.decision.entry.actor !== actorName(agent))
      throw new Problem("not_found", "There is no such decision.");

    const { decision, steps, outcome } = story;
    if (outcome?.entry.status === report.status && outcome.entry.result_digest === report.result_digest) {
      return { ...report, log_index: outcome.index };
    }
    if (outcome) throw new Problem("outcome_already_reported", "A different outcome has already been reported.");
    if (!letsRun(decision.entry.record) && !steps.some(({ entry }) => entry.type === "approval_consumed")) {
      throw new Problem(
        "not_authorized_to_run",
        "This action was never allowed or consumed, so it can have no outcome.",
      );
    }
    const logged = await append(gate, configuration, agent, report);
    if (logged) return logged;
  }
  throw new Problem("overloaded", "The outcome could not be logged. Try again shortly.");
}

/** Leave to run is final, so no lock is needed: the claim alone keeps a racing report out. */
async function append(
  { log }: Gate,
  { epoch }: Configuration,
  agent: AgentActor,
  report: Omit<OutcomeBody, "log_index">,
): Promise<OutcomeBody | undefined> {
  const entry = { type: "outcome", actor: actorName(agent), ...report } as const;
  const draft = draftEntry(entry, nowText(), undefined, claimOn("outcome", report.decision_id));
  const appended = await log.append(draft, epoch);
  return appended.status === "written" ? { ...report, log_index: appended.index } : undefined;
}
