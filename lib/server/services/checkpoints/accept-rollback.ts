import { Problem } from "@/lib/contracts/problem";
import { parseCheckpoint } from "@/lib/evidence/checkpoint";
import type { EntryOf } from "@/lib/evidence/entries";
import { replacePrivateFile } from "../../durable-file";
import type { Gate } from "../../gate";
import type { NewEntry } from "../../log/draft";
import { actorName, OPERATOR } from "../actor";
import { findPendingRestore } from "../backup/pending-restore";
import { type FreshStart, startAfresh } from "../backup/start-afresh";
import { type Comparison, compareWithSaved, type Mismatch, writeCheckpointFiles } from "./kept-checkpoint";

export interface AcceptedRollback extends FreshStart {
  /** The files that now hold the checkpoints that the log does not extend. */
  evidencePaths: string[];
}

type Abandoned = EntryOf<"rollback_accepted">["abandoned"];

function parseAbandoned({ checkpoint }: Mismatch): Abandoned {
  try {
    const { size, root } = parseCheckpoint(checkpoint);
    return { size, root: Buffer.from(root).toString("base64") };
  } catch {
    return null;
  }
}

/** The entry that names the latest checkpoint of `mismatches`, which must not be empty. */
export function createRollbackEntry(mismatches: Mismatch[]): NewEntry {
  const [latest] = mismatches.map(parseAbandoned).sort((left, right) => (right?.size ?? -1) - (left?.size ?? -1));
  return { type: "rollback_accepted", actor: actorName(OPERATOR), abandoned: latest ?? null };
}

/** Makes this database's files follow its log again. Returns the copies of the checkpoints that it replaced. */
export async function replaceCheckpoints(gate: Gate, { files, mismatches }: Comparison): Promise<string[]> {
  const evidencePaths: string[] = [];
  for (const { path, checkpoint } of mismatches) {
    // Another database's file stays as it is.
    if (!files.some((file) => file.path === path)) continue;
    evidencePaths.push(`${path}.abandoned-${Date.now()}`);
    await replacePrivateFile(evidencePaths.at(-1)!, checkpoint);
  }
  await writeCheckpointFiles(gate, files, (await gate.log.view()).head.checkpoint);
  return evidencePaths;
}

/** Continues with a database that no longer extends a saved checkpoint. Null if that has been accepted already. */
export async function acceptRollback(gate: Gate): Promise<AcceptedRollback | null> {
  const comparison = await compareWithSaved(gate);
  if (comparison.mismatches.length === 0) {
    if (await findPendingRestore(comparison.view)) return null;
    const paths = comparison.files.map(({ path }) => path).join(" or ");
    throw new Problem("conflict", `There is nothing to accept: the log extends every checkpoint in ${paths}.`);
  }
  const fresh = await startAfresh(gate, createRollbackEntry(comparison.mismatches));
  return { ...fresh, evidencePaths: await replaceCheckpoints(gate, comparison) };
}
