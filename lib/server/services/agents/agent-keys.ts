import { randomBytes } from "node:crypto";
import { z } from "zod";
import { DEFAULT_KEY_LIFETIME, type IssuedKey } from "@/lib/contracts/agents";
import { durationOrNever } from "@/lib/contracts/duration";
import { shortName } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { randomHex } from "../../ids";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize } from "../actor";
import { readRule } from "../changes/rule";
import { hashApiKey } from "./authenticate";

export const keyInput = z.object({ name: shortName, expiresIn: durationOrNever.prefault(DEFAULT_KEY_LIFETIME) });

export async function requireActiveAgent({ db }: LogTransaction, name: string): Promise<void> {
  const agent = await db.agent.findUnique({ where: { name } });
  if (!agent) throw new Problem("not_found", `There is no agent named ${name}.`);
  if (agent.revokedAt) throw new Problem("conflict", `The agent ${name} has been revoked.`);
}

export async function issueKey(
  transaction: LogTransaction,
  actor: Actor,
  agent: string,
  lifetimeMs: number | undefined,
): Promise<IssuedKey> {
  const expiresAt = lifetimeMs === undefined ? null : new Date(Date.parse(transaction.now) + lifetimeMs).toISOString();
  const keyId = randomHex(6);
  const apiKey = `cs_${keyId}_${randomBytes(32).toString("base64url")}`;
  // Whoever is shown a key can send requests with it, and so must not be able to approve them alone.
  const issuer = actor.kind === "user" && (await readRule(transaction)).isInForce ? actor.email : null;
  const created = await transaction.db.agentKey.create({
    select: { agent: { select: { owner: true } } },
    data: { id: keyId, agentName: agent, hash: hashApiKey(apiKey), createdAt: transaction.now, expiresAt, issuer },
  });
  transaction.append({
    type: "agent_key_added",
    actor: actorName(actor),
    agent,
    key_id: keyId,
    expires_at: expiresAt ?? undefined,
  });
  return { agent, keyId, apiKey, expiresAt, isIssuerRequester: issuer !== null && issuer !== created.agent.owner };
}

/** A further key, which leaves the others as they are. */
export async function addAgentKey({ log }: Gate, actor: Actor, input: z.input<typeof keyInput>): Promise<IssuedKey> {
  authorize(actor, "agents.manage");
  const { name, expiresIn } = parseInput(keyInput, input);
  return log.reconfigure(async (transaction) => {
    await requireActiveAgent(transaction, name);
    return issueKey(transaction, actor, name, expiresIn);
  });
}

export async function revokeKey(
  transaction: LogTransaction,
  actor: Actor,
  { id, agentName }: { id: string; agentName: string },
): Promise<void> {
  const revokedIndex = transaction.append({
    type: "agent_key_revoked",
    actor: actorName(actor),
    agent: agentName,
    key_id: id,
  });
  await transaction.db.agentKey.update({ where: { id }, data: { revokedAt: transaction.now, revokedIndex } });
}

export function revokeAgentKey({ log }: Gate, actor: Actor, { keyId }: { keyId: string }): Promise<void> {
  authorize(actor, "agents.manage");
  return log.reconfigure(async (transaction) => {
    const key = await transaction.db.agentKey.findUnique({ where: { id: keyId } });
    if (!key || key.revokedAt) throw new Problem("not_found", "That key does not exist or is already revoked.");
    await revokeKey(transaction, actor, key);
  });
}
