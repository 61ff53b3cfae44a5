import type { Gate } from "../../gate";
import { findPendingRestore } from "../backup/pending-restore";

const TIMEOUT_MS = 10_000;
const lastSent = new WeakMap<Gate, string>();

/** Posts the checkpoint to the configured address, unless this instance has delivered it or a restore is pending. */
export async function sendCheckpoint(gate: Gate, stopping: AbortSignal): Promise<void> {
  const url = gate.settings.checkpointUrl;
  if (!url) return;
  const view = await gate.log.view();
  const { checkpoint } = view.head;
  if (lastSent.get(gate) === checkpoint || (await findPendingRestore(view))) return;
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "text/plain; charset=utf-8" },
    body: checkpoint,
    redirect: "manual",
    signal: AbortSignal.any([stopping, timeout]),
  }).catch((error: unknown) => {
    throw timeout.aborted ? new Error("The receiver of checkpoints did not answer in time.") : error;
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`The receiver of checkpoints answered ${response.status}.`);
  lastSent.set(gate, checkpoint);
}
