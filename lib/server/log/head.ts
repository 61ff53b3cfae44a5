import { Problem } from "@/lib/contracts/problem";
import { signCheckpoint } from "@/lib/evidence/checkpoint";
import type { TreeHead } from "@/lib/evidence/proof";
import { HASH_SIZE, rootOf, sameHash, type Tree } from "@/lib/evidence/tree";
import type { Db } from "../db/database";
import type { Keys } from "../keys";

/** Names the configuration under which entries are being written. */
export interface Epoch {
  /** The log's size just after the last change of policy, catalog or agents. */
  readonly epoch: number;
  readonly configDigest: string;
}

/** Where the log ends. A value of this type was either made here or has had its seal checked. */
export interface Head extends Tree, TreeHead, Epoch {
  readonly checkpoint: string;
  readonly seal: Uint8Array;
}

interface HeadRow {
  size: bigint;
  frontier: Uint8Array;
  checkpoint: string;
  epoch: bigint;
  config_digest: string;
  seal: Uint8Array;
}

const MAC_SIZE = 32;

/** A MAC, then the tag of the encryption key in force. With the checkpoint, that names the keys for the next write. */
function sealOver(
  keys: Keys,
  tag: Uint8Array,
  { size, frontier, checkpoint, epoch, configDigest }: Omit<Head, "seal" | "root">,
): Buffer {
  const nodes = Buffer.concat(frontier).toString("base64");
  const text = `${size}\n${nodes}\n${epoch}\n${configDigest}\n${checkpoint}`;
  if (tag.length === 0) return keys.seal("head", text);
  return Buffer.concat([keys.seal(`head ${Buffer.from(tag).toString("hex")}`, text), tag]);
}

export function makeHead(keys: Keys, { size, frontier }: Tree, { epoch, configDigest }: Epoch): Head {
  const root = rootOf(frontier);
  const head = { size, frontier, root, epoch, configDigest, checkpoint: signCheckpoint({ size, root }, keys.signer) };
  return { ...head, seal: sealOver(keys, keys.encryption.tag, head) };
}

function checkHead(keys: Keys, row: HeadRow | undefined): Head {
  if (!row) throw new Problem("log_compromised", "The log's head row has been removed from the database.");
  const frontier = Array.from({ length: Math.ceil(row.frontier.length / HASH_SIZE) }, (_, at) =>
    row.frontier.subarray(at * HASH_SIZE, (at + 1) * HASH_SIZE),
  );
  const { checkpoint, seal, config_digest: configDigest } = row;
  const head = { size: Number(row.size), frontier, checkpoint, epoch: Number(row.epoch), configDigest, seal };
  if (!sameHash(sealOver(keys, seal.subarray(MAC_SIZE), head), seal)) {
    throw new Problem(
      "log_compromised",
      "The log's head does not match this key file: it was edited in the database, or the keys belong to another log.",
    );
  }
  return { ...head, root: rootOf(frontier) };
}

/** The head, the keys in force at it and the database's clock. With `lock`, the clock is read once the lock is held. */
export async function readHead(
  db: Db,
  keys: Keys,
  { lock = false } = {},
): Promise<{ head: Head; keys: Keys; now: string }> {
  const [row] = await db.$queryRawUnsafe<(HeadRow & { now: Date })[]>(`
    WITH head AS MATERIALIZED (SELECT * FROM log_head WHERE id = 1 ${lock ? "FOR UPDATE" : ""})
    SELECT *, date_trunc('milliseconds', clock_timestamp()) AS now FROM head`);
  const head = checkHead(keys, row);
  const inForce = await keys.ring.follow(head.size, head.checkpoint, head.seal.subarray(MAC_SIZE));
  return { head, keys: inForce, now: row!.now.toISOString() };
}
