import { z } from "zod";
import {
  type ConflictingEdits,
  DRAFT_OPERATIONS,
  type DraftOperation,
  REPLACING_OPERATIONS,
  type SaveInput,
  type SaveResult,
} from "@/lib/contracts/drafts";
import { parseInput } from "@/lib/contracts/problem";
import { MAX_FILE_CHARACTERS } from "@/lib/policy/limits";
import type { Db } from "../../db/database";
import type { Gate } from "../../gate";
import { authorize, type UserActor } from "../actor";
import { isPublished, readDraft, SHARED } from "./read-draft";
import { isContinuation } from "./revision-retention";
import { findRevisionAuthors, storeRevision } from "./store-revision";

const text = z
  .string()
  .max(MAX_FILE_CHARACTERS, `is longer than ${MAX_FILE_CHARACTERS.toLocaleString("en-US")} characters`)
  .refine((value) => !value.includes("\0") && value.isWellFormed(), "holds a NUL character or a lone surrogate");
const count = z.int32().nonnegative();
const saveInput = z.object({
  source: text,
  baseVersion: count,
  revision: count,
  operation: z.enum(DRAFT_OPERATIONS).default("edit"),
  settlesConflict: z.boolean().optional(),
});
const editsInput = z.object({
  source: text,
  baseVersion: count,
  ancestor: text,
  ancestorBaseVersion: count.optional(),
});

/** Serialises writers. The lock is on the table because the rows may not exist yet; it blocks no reader. */
function withDraftLock<Result>({ db }: Gate, write: (transaction: Db) => Promise<Result>): Promise<Result> {
  return db.$transaction(async (transaction) => {
    await transaction.$executeRaw`LOCK TABLE policy_drafts IN EXCLUSIVE MODE`;
    return write(transaction);
  });
}

function isReplacing(operation: DraftOperation): boolean {
  return REPLACING_OPERATIONS.some((name) => name === operation);
}

/** Returns undefined, and writes nothing, if the draft has another text and `input.revision` is not its revision. */
async function writeSharedDraft(
  db: Db,
  savedBy: string,
  { source, baseVersion, revision, operation }: z.output<typeof saveInput>,
): Promise<{ revision: number; authors: string[] } | undefined> {
  const where = { owner: SHARED };
  const row = await db.policyDraft.findUnique({ where });
  // The same text is no conflict: it may be a save sent again after its answer was lost.
  if (row?.source === source && row.baseVersion === baseVersion)
    return { revision: row.revision, authors: row.authors };
  if (revision !== (row?.revision ?? 0)) return undefined;

  const previous = row && !(await isPublished(db, row)) ? row : undefined;
  const next = { source, baseVersion, operation, revision: revision + 1, savedBy, savedAt: new Date() };
  const keptAuthors = previous && !isReplacing(operation) ? previous.authors : [];
  // A restore or an undo brings back a revision's text, and so its authors' changes.
  const authors = [...new Set([...keptAuthors, ...(await findRevisionAuthors(db, source)), savedBy])];
  if (previous && !isContinuation(previous, next)) await storeRevision(db, previous);
  const data = { ...next, authors };
  if (row) await db.policyDraft.updateMany({ where, data });
  else await db.policyDraft.createMany({ data: { ...data, ...where } });
  return { revision: next.revision, authors };
}

async function archiveConflictingEdits(db: Db, owner: string): Promise<void> {
  const edits = await db.policyDraft.findUnique({ where: { owner } });
  if (!edits) return;
  await storeRevision(db, edits);
  await db.policyDraft.deleteMany({ where: { owner } });
}

/** Replaces the given revision and no other. The text need not be a valid policy yet. */
export async function saveDraft(gate: Gate, actor: UserActor, input: SaveInput): Promise<SaveResult> {
  authorize(actor, "policy.write");
  const save = parseInput(saveInput, input);
  const saved = await withDraftLock(gate, async (db) => {
    const written = await writeSharedDraft(db, actor.email, save);
    if (!written) return undefined;
    if (save.settlesConflict) await archiveConflictingEdits(db, actor.email);
    return (await isPublished(db, save)) ? { ...written, authors: [] } : written;
  });
  return saved ? { status: "saved", ...saved } : { status: "conflict", theirs: await readDraft(gate, actor) };
}

/** Keeps edits that lost a race until their author merges or discards them, so that closing the page loses nothing. */
export async function keepConflictingEdits(gate: Gate, actor: UserActor, input: ConflictingEdits): Promise<void> {
  authorize(actor, "policy.write");
  const owner = actor.email;
  const { ancestorBaseVersion = null, ...edits } = parseInput(editsInput, input);
  const metadata = { operation: "conflict", revision: 0, authors: [owner], savedBy: owner, savedAt: new Date() };
  const data = { ...edits, ancestorBaseVersion, ...metadata };
  await withDraftLock(gate, async (db) => {
    const previous = await db.policyDraft.findUnique({ where: { owner } });
    if (previous && !isContinuation(previous, data)) await storeRevision(db, previous);
    await db.policyDraft.upsert({
      where: { owner },
      create: { ...data, owner },
      update: data,
      select: { owner: true },
    });
  });
}
