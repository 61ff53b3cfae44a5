import { z } from "zod";
import type { DraftRevision, DraftText } from "@/lib/contracts/drafts";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { authorize, type UserActor } from "../actor";

const readInput = z.object({ id: z.int32().positive() });

/** Newest first, without their texts. */
export async function listDraftRevisions({ db }: Gate, actor: UserActor): Promise<DraftRevision[]> {
  authorize(actor, "policy.write");
  const rows = await db.policyDraftRevision.findMany({
    omit: { source: true, digest: true, byteCount: true },
    orderBy: [{ savedAt: "desc" }, { id: "desc" }],
  });
  return rows.map((row) => ({
    ...row,
    operation: row.operation as DraftRevision["operation"],
    savedAt: row.savedAt.toISOString(),
  }));
}

export async function readDraftRevision({ db }: Gate, actor: UserActor, input: { id: number }): Promise<DraftText> {
  authorize(actor, "policy.write");
  const { id } = parseInput(readInput, input);
  const row = await db.policyDraftRevision.findUnique({ where: { id }, select: { source: true, baseVersion: true } });
  if (!row) throw new Problem("not_found", `Revision ${id} of the draft is no longer stored. Reload the list.`);
  return row;
}
