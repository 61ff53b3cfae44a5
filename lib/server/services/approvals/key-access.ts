import { Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import type { UsableKey } from "../../log/configuration";
import type { AgentActor } from "../actor";
import { requireKeyInForce } from "../agents/authenticate";
import { raisingAlarm } from "../alarms/raise";
import { replayApprovals, type ReplayedApproval } from "./load";

/**
 * Whether `key` may read the arguments of its agent's request. Under the second-admin rule, an admin must not get
 * the arguments of other people's requests by issuing a key, so such a key reads only what that admin's keys asked.
 */
export function canKeyReadArguments({ issuer, owner }: UsableKey, { story }: ReplayedApproval): boolean {
  return issuer === undefined || issuer === owner || issuer === story.decision.entry.approval?.key_issuer;
}

/** Throws `forbidden` unless the agent's key may read the arguments of the approval `id`. */
export async function requireArgumentAccess(gate: Gate, agent: AgentActor, id: string): Promise<void> {
  const key = requireKeyInForce(await gate.log.knownConfiguration(), agent);
  if (key.issuer === undefined) return;
  const [replayed] = await raisingAlarm(gate, id, () => gate.log.read((view) => replayApprovals(view, [id], agent)));
  if (canKeyReadArguments(key, replayed!)) return;
  throw new Problem("forbidden", `Approval ${id} was requested with a key that someone else issued. Use that key.`);
}
