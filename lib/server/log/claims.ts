import { sha256Hex } from "#sha256";
import type { Db } from "../db/database";
import type { Claim } from "./draft";

const PURGE_CHUNK = 5000;

/** `scope` keeps one owner's keys apart from another's. */
export function claimOn(scope: string, key: string): Claim {
  return { id: sha256Hex(`${scope}\n${key}`).slice(0, 32), after: -1 };
}

/** The index of the entry that holds the claim, if one does. */
export async function findClaim(db: Db, { id, after }: Claim): Promise<number | undefined> {
  const [row] = await db.$queryRaw<
    { index: bigint | null }[]
  >`SELECT log_claimant(${id}::uuid, ${after}::bigint) AS index`;
  return row!.index === null ? undefined : Number(row!.index);
}

/** The index of the latest decision other than a block that used the idempotency key `id` within its lifetime. */
export async function findLastUnblockedIndex(db: Db, { id }: Claim): Promise<number | undefined> {
  const [row] = await db.$queryRaw<{ index: bigint | null }[]>`
    SELECT max(log_index) AS index FROM idempotency_keys
    WHERE id = ${id}::uuid AND created_at > now() - log_claim_lifetime()
      AND (SELECT outcome FROM log_entries WHERE index = log_index) IS DISTINCT FROM 'block'`;
  return row!.index === null ? undefined : Number(row!.index);
}

/** Removes claims that no longer count, in small steps so that decisions pass in between. */
export async function purgeClaims(db: Db): Promise<void> {
  for (let removed = PURGE_CHUNK; removed === PURGE_CHUNK;) {
    removed = await db.$executeRaw`
      DELETE FROM idempotency_keys WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM idempotency_keys WHERE created_at < now() - log_claim_lifetime() LIMIT ${PURGE_CHUNK}::int))`;
  }
}
