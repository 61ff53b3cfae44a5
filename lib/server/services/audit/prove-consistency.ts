import { base64 } from "@scure/base";
import { z } from "zod";
import type { Consistency } from "@/lib/contracts/audit";
import { parseInput } from "@/lib/contracts/problem";
import { formatVerifierKey } from "@/lib/evidence/note";
import type { Gate } from "../../gate";
import { readConsistencyProof } from "../../log/proofs";
import { type Actor, authorize } from "../actor";
import { readRotations } from "../export/bundle";
import { logPosition } from "./position";
import { unlessDamaged } from "./show";

const consistencyInput = z.strictObject({ sizes: z.array(logPosition).max(2) });

/** The present head, with a proof that it extends the log as it was at each earlier size. */
export async function proveConsistency(gate: Gate, actor: Actor, input: { sizes: string[] }): Promise<Consistency> {
  authorize(actor, "log.read");
  const { sizes } = parseInput(consistencyInput, input);
  const view = await gate.log.view();
  const proveFrom = async (size: number): Promise<string[] | null> => {
    if (size === 0 || size > view.head.size) return null;
    const proof = await unlessDamaged(readConsistencyProof(view.db, size, view.head.size));
    return proof && proof.map((hash) => base64.encode(hash));
  };
  const [rotations, ...proofs] = await Promise.all([unlessDamaged(readRotations(view)), ...sizes.map(proveFrom)]);
  const key = formatVerifierKey(view.keys.signer.key);
  return { head: { checkpoint: view.head.checkpoint, key, rotations: rotations ?? [] }, proofs };
}
