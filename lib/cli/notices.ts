import { RESTORE_CHECKLIST } from "@/lib/contracts/restore";
import type { AcceptedRollback } from "@/lib/server/services/checkpoints/accept-rollback";

export const KEY_FILE_CHANGED =
  "The key file has changed. Back it up, and copy it to any instance that does not share it.";

/** What was done, and what is left to the operator, once the database has gone back in time. */
export function showFreshStart({ cancelled, keyAfterRotation, evidencePaths }: AcceptedRollback): void {
  console.log(`Open approvals closed: ${cancelled}. Sessions, links and feed tokens have ended.`);
  for (const path of evidencePaths) console.log(`A checkpoint that shows the rollback is now in ${path}`);
  if (keyAfterRotation) {
    console.log(`A key that had been retired was replaced. Give auditors the verifier key: ${keyAfterRotation}`);
    console.error(KEY_FILE_CHANGED);
  }
  console.log(
    "All agents are frozen, and notifications and checkpoint posts are paused, until `countersign unfreeze --all`.\n" +
      "Later changes are undone, so check these first:",
  );
  for (const { topic, task } of RESTORE_CHECKLIST) console.log(`  ${topic}: ${task}`);
}
