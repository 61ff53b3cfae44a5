import { databaseNow } from "../../db/clock";
import type { Configuration } from "../../log/configuration";
import type { AgentActor } from "../actor";

/** For a run started in the console: each agent that can act, with the key of its own that lasts longest. */
export function actingAgents({ keyByHash }: Configuration): Map<string, AgentActor> {
  const usable = [...keyByHash].filter(([, key]) => key.expiresAtMs > databaseNow() && !key.isOwnerDisabled);
  usable.sort(([, left], [, right]) => left.expiresAtMs - right.expiresAtMs || 0);
  return new Map(usable.map(([keyHash, { agent }]) => [agent, { kind: "agent", name: agent, keyHash }]));
}
