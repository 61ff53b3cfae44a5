import { join } from "node:path";
import { readSettings } from "../../config";
import { type Restored, restoreBackup, type RestoreInput } from "./restore-backup";

/**
 * Restores into `directory`, which the caller deletes. No variable of the environment is read and no job is started,
 * so nothing reaches the real installation's storage or the network.
 */
export function rehearseRestore(directory: string, input: RestoreInput): Promise<Restored> {
  const settings = readSettings({
    COUNTERSIGN_DATA_DIR: join(directory, "data"),
    COUNTERSIGN_STATE_DIR: join(directory, "state"),
  });
  return restoreBackup(settings, input);
}
