import { Problem } from "@/lib/contracts/problem";
import { formatVerifierKey } from "@/lib/evidence/note";
import { EMPTY_TREE } from "@/lib/evidence/tree";
import type { Database, Db } from "../db/database";
import { SETUP_LOCK } from "../db/migrate";
import { createKeys, type Keys, readKeys } from "../keys";
import { digestConfiguration } from "./configuration";
import { draftEntry } from "./draft";
import { makeHead, readHead } from "./head";
import { buildBatch, writeBatchIn } from "./write-batch";

/** Returns the keys of the database's log, making the log, and the key file if need be, on the first run. */
export function openOrCreateLog(database: Database, keysFile: string): Promise<Keys> {
  return database.prisma.$transaction(async (db) => {
    await db.$executeRaw`SELECT pg_advisory_xact_lock(${SETUP_LOCK}::bigint)`;
    const keys = await readKeys(keysFile);
    const isNew = (await db.logHead.count()) === 0 && !(await db.logBatch.findFirst({ select: { count: true } }));
    if (isNew) return createLog(db, keys ?? (await createKeys(keysFile)));
    if (!keys) {
      throw new Problem(
        "invalid_setup",
        `The key file ${keysFile} is missing, but the database already holds a log. New keys could neither extend ` +
          "nor decrypt it. Restore the file from a backup, or point COUNTERSIGN_KEYS_FILE at it.",
      );
    }
    await requireWholeEnd(db, keys);
    return keys;
  });
}

async function createLog(db: Db, keys: Keys): Promise<Keys> {
  const empty = makeHead(keys, EMPTY_TREE, { epoch: 0, configDigest: await digestConfiguration(db) });
  const { checkpoint, configDigest } = empty;
  await db.logHead.create({
    data: {
      id: 1,
      size: 0,
      frontier: Buffer.alloc(0),
      checkpoint,
      epoch: 0,
      configDigest,
      seal: Buffer.from(empty.seal),
    },
  });
  const { now } = await readHead(db, keys);
  const first = draftEntry(
    { type: "log_created", actor: "system", verifier_key: formatVerifierKey(keys.signer.key) },
    now,
  );
  await writeBatchIn(db, buildBatch(keys, empty, [first]));
  return keys;
}

async function requireWholeEnd(db: Db, keys: Keys): Promise<void> {
  const { head } = await readHead(db, keys, { lock: true });
  const last = await db.logBatch.findFirst({
    select: { firstIndex: true, count: true },
    orderBy: { firstIndex: "desc" },
  });
  const stored = last ? Number(last.firstIndex) + last.count : 0;
  if (stored !== head.size) {
    throw new Problem(
      "log_compromised",
      `The log was signed at ${head.size} entries, but the database holds ${stored}.`,
    );
  }
}
