import { digestOfBytes } from "@/lib/json/canonical";
import type { Db } from "../../db/database";
import type { PolicyDraft } from "../../db/generated/client";
import { findExpiredRevisions } from "./revision-retention";

/** Copies a draft row that is about to be overwritten or deleted, and applies the retention limits. */
export async function storeRevision({ policyDraftRevision: table }: Db, row: PolicyDraft): Promise<void> {
  const { source, baseVersion, operation, authors, savedBy, savedAt } = row;
  const identity = { digest: digestOfBytes(source), baseVersion, savedBy };
  // Undo and redo save the same texts repeatedly.
  await table.deleteMany({ where: identity });
  await table.createMany({
    data: { ...identity, source, byteCount: Buffer.byteLength(source), operation, authors, savedAt },
  });
  const stored = await table.findMany({
    select: { id: true, savedBy: true, byteCount: true },
    orderBy: { id: "desc" },
  });
  await table.deleteMany({ where: { id: { in: findExpiredRevisions(stored) } } });
}

/** The authors of every revision whose text is exactly `source`. */
export async function findRevisionAuthors(db: Db, source: string): Promise<string[]> {
  const rows = await db.policyDraftRevision.findMany({
    where: { digest: digestOfBytes(source) },
    select: { authors: true },
    orderBy: { id: "asc" },
  });
  return rows.flatMap(({ authors }) => authors);
}
