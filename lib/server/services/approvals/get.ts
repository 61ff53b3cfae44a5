import { type ApprovalBody, MAX_WAIT_SECONDS } from "@/lib/contracts/approvals";
import type { Gate } from "../../gate";
import { Vigil } from "../../vigil";
import type { AgentActor } from "../actor";
import { requireKeyInForce } from "../agents/authenticate";
import { raisingAlarm } from "../alarms/raise";
import { isInScope } from "../decisions/scope";
import { approvalBody } from "./body";
import { canKeyReadArguments } from "./key-access";
import { loadApproval } from "./load";

interface GetApprovalInput {
  id: string;
  /** How long to wait for it to leave `pending`. */
  waitSeconds?: number;
  signal?: AbortSignal;
}

/** An agent's own approval. Waiting holds no connection to the database: a vote on any instance ends it. */
export async function getApproval(gate: Gate, agent: AgentActor, input: GetApprovalInput): Promise<ApprovalBody> {
  const { id, waitSeconds = 0, signal } = input;
  const waitUntil = performance.now() + Math.min(waitSeconds, MAX_WAIT_SECONDS) * 1000;
  const vigil = new Vigil(gate.events, id, signal);
  let decided: ApprovalBody | undefined;
  const stopAwaiting = gate.events.awaitHandOver(id, (body) => (decided = body));
  try {
    for (;;) {
      const changed = vigil.nextChange();
      const { body, now } = await readOwn(gate, agent, id);
      const remaining = waitUntil - performance.now();
      if (body.state !== "pending" || remaining <= 0 || vigil.isOver) return body;
      const timer = setTimeout(() => vigil.wake(), Math.min(remaining, Date.parse(body.expires_at) - Date.parse(now)));
      await changed;
      clearTimeout(timer);
      if (decided) {
        // The read above showed that it is this agent's, and the vote has just loaded the configuration.
        requireKeyInForce(await gate.log.knownConfiguration(), agent);
        return { ...decided, canonical_intention: body.canonical_intention };
      }
    }
  } finally {
    vigil.end();
    stopAwaiting();
  }
}

async function readOwn(gate: Gate, agent: AgentActor, id: string): Promise<{ body: ApprovalBody; now: string }> {
  const configuration = await gate.log.configuration();
  const key = requireKeyInForce(configuration, agent);
  return raisingAlarm(gate, id, () =>
    gate.log.read(async (view) => {
      const loaded = await loadApproval(view, id, agent);
      const use = loaded.story.steps.find(({ entry }) => entry.type === "approval_consumed");
      const isOutOfScope = !isInScope(configuration, agent.name, loaded.story.decision.entry.capability);
      const outdated = use && (use.index < configuration.restrictedAt || isOutOfScope) && { outdated: true as const };
      const intention = canKeyReadArguments(key, loaded) ? loaded.intention : null;
      return { body: { ...approvalBody(gate, { ...loaded, intention }, view.now), ...outdated }, now: view.now };
    }),
  );
}
