import { assembleProof, planConsistency, planInclusion, type ProofPlan } from "@/lib/evidence/proof";
import { completionPosition, type Hash, HASH_SIZE, lastLeafOf, type NodeId } from "@/lib/evidence/tree";
import type { Db } from "../db/database";
import { integrityFailure } from "./view";

/** Fetches every node of every plan in one query: an index probe and a 32-byte slice each. */
async function readProofs(db: Db, plans: readonly ProofPlan[]): Promise<Hash[][]> {
  const nodes = [...new Map(plans.flat(2).map((node) => [completionPosition(node), node])).values()];
  // A batch stores its nodes in completion order, and a tree of n leaves has completed 2n - bit_count(n) nodes.
  const rows = await db.$queryRaw<{ position: bigint; hash: string }[]>`
    SELECT position, encode(substring(hashes FROM
      (position - 2 * first_index + bit_count(first_index::bit(64)))::int * ${HASH_SIZE}::int + 1 FOR ${HASH_SIZE}::int), 'hex') AS hash
    FROM unnest(${nodes.map(completionPosition)}::bigint[], ${nodes.map(lastLeafOf)}::bigint[]) AS node(position, leaf),
      LATERAL (SELECT first_index, hashes FROM log_batches WHERE first_index <= leaf ORDER BY first_index DESC LIMIT 1) batch`;
  const byPosition = new Map(rows.map(({ position, hash }) => [Number(position), Buffer.from(hash, "hex")]));
  const hashOf = (node: NodeId): Hash => {
    const hash = byPosition.get(completionPosition(node));
    if (hash?.length !== HASH_SIZE)
      throw integrityFailure(`the batch that holds entry ${lastLeafOf(node)} is missing.`);
    return hash;
  };
  return plans.map((plan) => assembleProof(plan, hashOf));
}

/** Proofs as stored, not yet checked. */
export function readInclusionProofs(db: Db, indexes: readonly number[], size: number): Promise<Hash[][]> {
  const plans = indexes.map((index) => planInclusion(index, size));
  return readProofs(db, plans);
}

export async function readConsistencyProof(db: Db, oldSize: number, newSize: number): Promise<Hash[]> {
  const [proof] = await readProofs(db, [planConsistency(oldSize, newSize)]);
  return proof!;
}
