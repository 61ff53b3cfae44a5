import type { ConflictingEdits, Draft, DraftText, OpenedDraft } from "@/lib/contracts/drafts";
import type { Db } from "../../db/database";
import type { Gate } from "../../gate";
import { authorize, type UserActor } from "../actor";
import { EMPTY_SOURCE, readVersion } from "../policy/read-version";

export const SHARED = "";

/** A draft is over once its text has been published, whichever way that happened, or was put back. */
export async function isPublished(db: Db, { source, baseVersion }: DraftText): Promise<boolean> {
  if (baseVersion === 0 && source === EMPTY_SOURCE) return true;
  return (await db.policyVersion.count({ where: { version: { gte: baseVersion }, source } })) > 0;
}

export async function readDraft(gate: Gate, actor: UserActor): Promise<Draft> {
  authorize(actor, "policy.write");
  const row = await gate.db.policyDraft.findUnique({ where: { owner: SHARED } });
  if (row && !(await isPublished(gate.db, row))) {
    const { source, baseVersion, revision, authors, savedBy, savedAt } = row;
    return { source, baseVersion, revision, authors, saved: { by: savedBy, at: savedAt.toISOString() } };
  }
  const live = await readVersion(gate, actor);
  return { source: live.source, baseVersion: live.version, revision: row?.revision ?? 0, authors: [], saved: null };
}

export async function readConflictingEdits({ db }: Gate, actor: UserActor): Promise<ConflictingEdits | null> {
  authorize(actor, "policy.write");
  const row = await db.policyDraft.findUnique({ where: { owner: actor.email } });
  if (!row) return null;
  const { source, baseVersion, ancestor, ancestorBaseVersion } = row;
  return { source, baseVersion, ancestor: ancestor ?? "", ancestorBaseVersion: ancestorBaseVersion ?? undefined };
}

export async function openDraft(gate: Gate, actor: UserActor): Promise<OpenedDraft> {
  return { draft: await readDraft(gate, actor), edits: await readConflictingEdits(gate, actor) };
}
