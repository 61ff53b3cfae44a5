import { compileScope, type ScopeMatcher } from "@/lib/approval/scope";
import { Problem } from "@/lib/contracts/problem";
import type { RateLimit } from "@/lib/contracts/rate-limit";
import { digestOfBytes, digestOfJson } from "@/lib/json/canonical";
import type { Catalog, Namespace } from "@/lib/policy/catalog";
import { type CompiledPolicy, compilePolicy } from "@/lib/policy/compile";
import { compileCatalog } from "@/lib/policy/compile-catalog";
import { EMPTY_POLICY, type Policy } from "@/lib/policy/policy";
import type { Db } from "../db/database";
import type { Epoch } from "./head";

export interface LivePolicy {
  readonly version: number;
  readonly digest: string;
  readonly document: Policy;
  readonly compiled: CompiledPolicy;
}

/** An executor or a vault pattern. `value` is encrypted, in base64. */
export interface LoopSetting {
  readonly kind: string;
  readonly name: string;
  readonly value: string;
  readonly logIndex: number;
}

export interface UsableKey {
  readonly agent: string;
  /** Infinity for one that never expires. */
  readonly expiresAtMs: number;
  /** The email of the agent's owner, if it has one. */
  readonly owner: string | undefined;
  readonly isOwnerDisabled: boolean;
  /** The admin who issued the key, if the second-admin rule was in force then. */
  readonly issuer: string | undefined;
}

/** All that a decision depends on, held in memory for as long as the head stays in its epoch. */
export interface Configuration extends Epoch {
  readonly policy: LivePolicy;
  readonly namespaces: readonly Namespace[];
  readonly catalog: Catalog;
  /** The keys that are not revoked. Expiry and `isOwnerDisabled` are checked at each use. */
  readonly keyByHash: ReadonlyMap<string, UsableKey>;
  /** An agent that is absent may ask for every capability. */
  readonly scopeByAgent: ReadonlyMap<string, ScopeMatcher>;
  readonly rateLimits: ReadonlyMap<string, RateLimit>;
  /** The agents that are frozen now, or `ALL_AGENTS`. */
  readonly frozen: ReadonlySet<string>;
  /** The index of each scope's latest freeze, lifted or not. Approvals opened before it are void. */
  readonly frozenAt: ReadonlyMap<string, number>;
  /** The index of the last entry that could have forbidden something allowed before. */
  readonly restrictedAt: number;
  readonly loopSettings: readonly LoopSetting[];
}

/** What the head's `configDigest` covers. Its form is stored, so changing it needs a migration. */
interface Rows {
  policy: { version: number; digest: string; logIndex: number };
  catalog: { name: string; document: string; logIndex: number }[];
  keys: { agent: string; hash: string; expiresAtMs?: number; issuer?: string; revokedIndex: number | null }[];
  freezes: { scope: string; logIndex: number; lifted: boolean }[];
  /** Only those with an owner or a scope. Left out when there are none. */
  agents?: { name: string; owner: string | null; ownerDisabled: boolean; scopes: string[] }[];
  /** Left out when there are none. */
  rateLimits?: ({ agent: string } & RateLimit)[];
  /** Left out while there are none. */
  loop?: LoopSetting[] | undefined;
}

async function readRows(db: Db): Promise<Rows> {
  const policy = await db.policyVersion.findFirst({
    select: { version: true, digest: true, logIndex: true },
    orderBy: { version: "desc" },
  });
  const catalog = await db.catalogNamespace.findMany();
  const keys = await db.agentKey.findMany();
  const agents = await db.agent.findMany({
    where: { OR: [{ owner: { not: null } }, { scopes: { isEmpty: false } }, { ownerDisabled: true }] },
    select: { name: true, owner: true, ownerDisabled: true, scopes: true },
  });
  const freezes = await db.freeze.findMany();
  const rateLimits = (await db.rateLimit.findMany()) as NonNullable<Rows["rateLimits"]>;
  const loop = (await db.loopSetting.findMany({ orderBy: { logIndex: "asc" } })).map((row) => ({
    ...row,
    value: Buffer.from(row.value).toString("base64"),
    logIndex: Number(row.logIndex),
  }));
  // Sorted here, because the database's collation may change when it is moved.
  catalog.sort((left, right) => (left.name < right.name ? -1 : 1));
  agents.sort((left, right) => (left.name < right.name ? -1 : 1));
  keys.sort((left, right) => (left.hash < right.hash ? -1 : 1));
  freezes.sort((left, right) => (left.scope < right.scope ? -1 : 1));
  rateLimits.sort((left, right) => (left.agent < right.agent ? -1 : 1));
  return {
    ...(agents.length > 0 && { agents }),
    ...(rateLimits.length > 0 && { rateLimits }),
    loop: loop.length > 0 ? loop : undefined,
    freezes: freezes.map(({ scope, logIndex, lifted }) => ({ scope, logIndex: Number(logIndex), lifted })),
    policy: policy
      ? { ...policy, logIndex: Number(policy.logIndex) }
      : { version: 0, digest: digestOfJson(EMPTY_POLICY), logIndex: 0 },
    catalog: catalog.map(({ name, document, logIndex }) => ({ name, document, logIndex: Number(logIndex) })),
    keys: keys.map(({ agentName, hash, expiresAt, issuer, revokedIndex }) => ({
      agent: agentName,
      hash,
      ...(expiresAt && { expiresAtMs: expiresAt.getTime() }),
      ...(issuer !== null && { issuer }),
      revokedIndex: revokedIndex === null ? null : Number(revokedIndex),
    })),
  };
}

export async function digestConfiguration(db: Db): Promise<string> {
  return digestOfJson(await readRows(db));
}

/** The configuration's rows, provided that they are the ones that the head was sealed with. */
export async function readSealedRows(db: Db, { configDigest }: Epoch): Promise<Rows> {
  const rows = await readRows(db);
  if (digestOfJson(rows) !== configDigest) {
    throw new Problem(
      "log_compromised",
      "The policy, the catalog, a freeze, a setting or an agent's key, owner or scope was edited in the database.",
    );
  }
  return rows;
}

async function loadPolicy(db: Db, { version, digest }: Rows["policy"]): Promise<LivePolicy> {
  const row = await db.policyVersion.findUnique({ where: { version }, select: { document: true } });
  if (row && digestOfBytes(row.document) !== digest) {
    throw new Problem("log_compromised", `Policy version ${version} was edited in the database.`);
  }
  const document = row ? (JSON.parse(row.document) as Policy) : EMPTY_POLICY;
  return { version, digest, document, compiled: compilePolicy(document) };
}

/** Call it with the head locked. An unchanged policy is taken over from `previous` instead of being compiled again. */
export async function loadConfiguration(db: Db, head: Epoch, previous?: Configuration): Promise<Configuration> {
  const { policy, catalog, keys, freezes, agents = [], rateLimits = [], loop = [] } = await readSealedRows(db, head);
  const agentByName = new Map(agents.map((agent) => [agent.name, agent]));
  const namespaces = catalog.map(({ document }) => JSON.parse(document) as Namespace);
  const changes = [
    ...[...catalog, ...freezes].map(({ logIndex }) => logIndex),
    ...keys.map(({ revokedIndex }) => revokedIndex ?? 0),
  ];
  return {
    epoch: head.epoch,
    configDigest: head.configDigest,
    policy: previous?.policy.version === policy.version ? previous.policy : await loadPolicy(db, policy),
    namespaces,
    loopSettings: loop,
    catalog: compileCatalog(namespaces),
    keyByHash: new Map(
      keys
        .filter((key) => key.revokedIndex === null)
        .map(({ hash, agent, issuer, expiresAtMs = Infinity }) => {
          const { owner, ownerDisabled = false } = agentByName.get(agent) ?? {};
          return [hash, { agent, expiresAtMs, owner: owner ?? undefined, isOwnerDisabled: ownerDisabled, issuer }];
        }),
    ),
    scopeByAgent: new Map(agents.map(({ name, scopes }) => [name, compileScope(scopes)])),
    rateLimits: new Map(rateLimits.map(({ agent, ...limit }) => [agent, limit])),
    frozen: new Set(freezes.filter(({ lifted }) => !lifted).map(({ scope }) => scope)),
    frozenAt: new Map(freezes.map(({ scope, logIndex }) => [scope, logIndex])),
    restrictedAt: changes.reduce((latest, index) => Math.max(latest, index), policy.logIndex),
  };
}
