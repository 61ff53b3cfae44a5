import { bundlePieces } from "@/lib/evidence/bundle/write";
import { parseVerifierKey } from "@/lib/evidence/note";
import type { Piece } from "@/lib/evidence/pieces";
import { currentKey, followRotations, type Rotation, rotationIn, sameKey } from "@/lib/evidence/rotation";
import type { Snapshot } from "@/lib/evidence/snapshot";
import { canonicalJson } from "@/lib/json/canonical";
import { EMPTY_POLICY } from "@/lib/policy/policy";
import { proveEntries } from "../../log/entries";
import { searchLog } from "../../log/search";
import { integrityFailure, type LogView } from "../../log/view";

export async function* bundleOf(view: LogView, snapshot: Snapshot, exportedBy: string): AsyncGenerator<Piece> {
  const { db, head, keys, now } = view;
  yield* bundlePieces({
    ...snapshot,
    checkpoint: head.checkpoint,
    signer: keys.signer,
    rotations: await readRotations(view),
    exportedAt: now,
    exportedBy,
    async policy(version) {
      const row = await db.policyVersion.findUnique({
        where: { version: Number(version) },
        select: { document: true },
      });
      return row?.document ?? canonicalJson(EMPTY_POLICY);
    },
  });
}

/** Every change of signing key, proved from the log and checked to lead from its first key to the one in use. */
export async function readRotations(view: LogView): Promise<Rotation[]> {
  const { db, head, keys } = view;
  const page = { before: head.size, order: "oldest", limit: 1000 } as const;
  const found = await searchLog(db, { types: ["signing_key_rotated"] }, page);
  const [first, ...rest] = (await proveEntries(view, [0, ...found])).map(({ entry }) => entry);
  const rotations = rest.flatMap((entry) => (entry.type === "signing_key_rotated" ? [rotationIn(entry)] : []));
  const chain = first?.type === "log_created" && followRotations(parseVerifierKey(first.verifier_key), rotations);
  if (!chain || !sameKey(currentKey(chain), keys.signer.key)) {
    throw integrityFailure("the logged key rotations do not lead to the signing key in use.");
  }
  return rotations;
}
