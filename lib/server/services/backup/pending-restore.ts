import { isTampering } from "@/lib/contracts/problem";
import type { PendingRestore } from "@/lib/contracts/restore";
import type { Gate } from "../../gate";
import { latestEntry } from "../../log/latest";
import type { LogView } from "../../log/view";
import { entriesAfter } from "../changes/standing";

/** The actor of the freeze that follows a restore. People and the operator make every other freeze. */
export const RESTORE_FREEZE_ACTOR = "system";

/**
 * The latest restore or accepted rollback, until someone lifts the freeze of all agents. Notifications and checkpoint
 * posts are paused for that long. It is derived from the log, so all instances agree and no row can be edited to end it.
 */
export async function findPendingRestore(view: LogView): Promise<PendingRestore | undefined> {
  const restored = await latestEntry(view, "backup_restored");
  const accepted = await latestEntry(view, "rollback_accepted");
  // A restore that finds a later checkpoint logs `rollback_accepted` right after its own entry.
  const latest = restored && (!accepted || accepted.index <= restored.index + 1) ? restored : accepted;
  if (!latest) return undefined;
  const { index, entry: restore } = latest;
  // A restore by version 0.1.0 has no freeze after it.
  let isFrozen = false;
  for await (const { entry } of entriesAfter(view, ["frozen", "unfrozen"], index)) {
    if (entry.agent !== undefined) continue;
    if (entry.type === "unfrozen") return undefined;
    isFrozen ||= entry.actor === RESTORE_FREEZE_ACTOR;
  }
  if (!isFrozen) return undefined;
  return { restoredAt: restore.at, takenAt: restore.type === "backup_restored" ? restore.taken_at : null };
}

/** For the banner on every page. A log that fails its checks has a banner of its own, which this must not hide. */
export async function readRestoreBanner({ log }: Gate): Promise<PendingRestore | undefined> {
  try {
    return await findPendingRestore(await log.view());
  } catch (error) {
    if (isTampering(error)) return undefined;
    throw error;
  }
}
