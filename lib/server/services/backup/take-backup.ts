import { Problem } from "@/lib/contracts/problem";
import type { Piece } from "@/lib/evidence/pieces";
import { lockedSession } from "../../db/session";
import { takeSnapshot } from "../../db/snapshot";
import type { Gate } from "../../gate";
import { actorName, type OPERATOR } from "../actor";
import { backupLines } from "./format";

/** Every table as of one moment, with the keys: the text of a backup, before compression. */
export async function* takeBackup(gate: Gate, actor: typeof OPERATOR): AsyncGenerator<Piece> {
  // Erasure waits for this lock. Logging comes next because it queues behind an erasure that is already under way.
  const session = await lockedSession(gate.database, "backup", { shared: true });
  if (!session) throw new Problem("conflict", "Something else holds the lock that backups take in this database.");
  try {
    const takenAt = await gate.log.transact(async (transaction) => {
      transaction.append({ type: "backup_taken", actor: actorName(actor) });
      return transaction.now;
    });
    const { migrations, checkpoint, pages, discard } = await takeSnapshot(session);
    try {
      // Read after the snapshot, the keys include every one that it needs.
      await gate.log.view();
      const header = { takenAt, migrations, checkpoint, keys: await gate.keys.ring.reload() };
      for await (const text of backupLines(header, pages())) yield { path: "backup", text };
    } finally {
      await discard();
    }
  } finally {
    await session.close();
  }
}
