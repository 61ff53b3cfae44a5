import { sha256Hex } from "#sha256";
import { Problem } from "@/lib/contracts/problem";
import { databaseNow } from "../../db/clock";
import type { Gate } from "../../gate";
import type { Configuration, UsableKey } from "../../log/configuration";
import type { AgentActor } from "../actor";
import { noteUse } from "./last-use";

/** Keys are 256 random bits, so a fast hash is enough. */
export function hashApiKey(apiKey: string): string {
  return sha256Hex(apiKey);
}

function inForce(key: UsableKey | undefined, nowMs: number): UsableKey {
  if (!key) {
    throw new Problem("unauthorized", "The API key is missing, unknown or revoked. Send `Authorization: Bearer KEY`.");
  }
  if (key.isOwnerDisabled) {
    throw new Problem("unauthorized", "The owner of this API key's agent is disabled. An admin can change the owner.");
  }
  if (nowMs >= key.expiresAtMs) {
    const at = new Date(key.expiresAtMs).toISOString();
    throw new Problem("unauthorized", `The API key expired at ${at}. An admin can issue a new one.`);
  }
  return key;
}

/** A known key costs no query. Each service checks it again, under the state that it acts on. */
export async function authenticateAgent({ log }: Gate, apiKey: string | undefined): Promise<AgentActor> {
  const keyHash = hashApiKey(apiKey ?? "");
  let key = log.cachedConfiguration?.keyByHash.get(keyHash);
  // A refusal writes nothing, so only a read shows that another instance has added the key or enabled its owner.
  if (apiKey && (!key || key.isOwnerDisabled)) key = (await log.configuration()).keyByHash.get(keyHash);
  const nowMs = databaseNow();
  const { agent } = inForce(key, nowMs);
  noteUse(log, keyHash, nowMs);
  return { kind: "agent", name: agent, keyHash };
}

export function requireKeyInForce({ keyByHash }: Configuration, { name, keyHash }: AgentActor): UsableKey {
  const key = keyByHash.get(keyHash);
  return inForce(key?.agent === name ? key : undefined, databaseNow());
}
