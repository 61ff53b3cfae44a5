import { checkConsistency, type TreeHead } from "@/lib/evidence/proof";
import { readConsistencyProof } from "./proofs";
import type { LogView } from "./view";

/** How the log departs from a checkpoint taken earlier, or undefined if it extends it. */
export async function departureFrom({ db, head }: LogView, earlier: TreeHead): Promise<string | undefined> {
  if (earlier.size === 0) return undefined;
  if (earlier.size > head.size) {
    return `The log was rolled back: it has ${head.size} entries, and the checkpoint was signed at ${earlier.size}.`;
  }
  if (checkConsistency(earlier, head, await readConsistencyProof(db, earlier.size, head.size))) return undefined;
  return `The log was rewritten: it no longer begins with the ${earlier.size} entries of the checkpoint.`;
}
