import { formatVerifierKey } from "@/lib/evidence/note";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";

interface CurrentCheckpoint {
  size: number;
  checkpoint: string;
  verifierKey: string;
}

export async function showCheckpoint({ log }: Gate, actor: Actor): Promise<CurrentCheckpoint> {
  authorize(actor, "log.read");
  const { head, keys } = await log.view();
  return { size: head.size, checkpoint: head.checkpoint, verifierKey: formatVerifierKey(keys.signer.key) };
}
