import { type AgentSummary, EXPIRY_WARNING_DAYS, type KeySummary } from "@/lib/contracts/agents";
import type { RateLimit } from "@/lib/contracts/rate-limit";
import { databaseNow } from "../../db/clock";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { computeRevision } from "../stale-edit";

function statusOf({ revokedAt, expiresAt }: { revokedAt: Date | null; expiresAt: Date | null }): KeySummary["status"] {
  if (revokedAt) return "revoked";
  const daysLeft = ((expiresAt?.getTime() ?? Infinity) - databaseNow()) / 86_400_000;
  return daysLeft <= 0 ? "expired" : daysLeft <= EXPIRY_WARNING_DAYS ? "expiring" : "active";
}

/** The emails of the accounts that can own an agent, sorted. */
export async function listPossibleOwners({ db }: Gate, actor: Actor): Promise<string[]> {
  authorize(actor, "agents.manage");
  const people = await db.user.findMany({ where: { disabled: false }, select: { email: true } });
  return people.map(({ email }) => email).sort();
}

export async function listAgents({ db }: Gate, actor: Actor): Promise<AgentSummary[]> {
  authorize(actor, "agents.manage");
  const agents = await db.agent.findMany({
    include: { keys: { orderBy: { createdAt: "asc" } } },
    orderBy: { name: "asc" },
  });
  const activity = await db.$queryRaw<{ name: string; at: Date | null }[]>`
    SELECT name, (SELECT at FROM log_entries WHERE agent >= name AND agent <= name AND type = 'decision'
                  ORDER BY agent DESC, index DESC LIMIT 1) FROM agents`;
  const lastDecisions = new Map(activity.map(({ name, at }) => [name, at]));
  const limits = new Map((await db.rateLimit.findMany()).map(({ agent, ...limit }) => [agent, limit as RateLimit]));
  const times = (row: { createdAt: Date; revokedAt: Date | null }): Pick<AgentSummary, "createdAt" | "revokedAt"> => ({
    createdAt: row.createdAt.toISOString(),
    revokedAt: row.revokedAt?.toISOString() ?? null,
  });
  return agents.map(({ name, owner, scopes, ...agent }) => ({
    name,
    owner,
    scopes,
    isOwnerDisabled: agent.ownerDisabled,
    ...times(agent),
    lastDecisionAt: lastDecisions.get(name)?.toISOString() ?? null,
    rateLimit: limits.get(name) ?? null,
    revisions: {
      settings: computeRevision({ name, owner, scopes }),
      rateLimit: computeRevision(limits.get(name) ?? null),
    },
    keys: agent.keys.map((key) => ({
      id: key.id,
      status: statusOf(key),
      ...times(key),
      expiresAt: key.expiresAt?.toISOString() ?? null,
      lastUsedAt: key.lastUsedAt?.toISOString() ?? null,
      issuer: key.issuer,
    })),
  }));
}
