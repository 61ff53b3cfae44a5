// Which texts of the draft become revisions, and which revisions are deleted.
import { REVISION_LIMITS } from "@/lib/contracts/drafts";
import { findReplacement } from "@/lib/policy/edit/replacement";

interface Save {
  source: string;
  baseVersion: number;
  operation: string;
  savedBy: string;
  savedAt: Date;
}

const INTERVAL_MS = 5 * 60_000;
/** Shorter than any rule. */
const MAX_REMOVED_CHARACTERS = 32;

/**
 * Whether `next` only continues the editing that produced `previous`, which then needs no revision. The editor saves
 * at every pause in typing, and a revision for each save would evict the useful ones.
 */
export function isContinuation(previous: Save, next: Save): boolean {
  const getInterval = ({ savedAt }: Save): number => Math.floor(savedAt.getTime() / INTERVAL_MS);
  const isSameSession =
    previous.savedBy === next.savedBy &&
    previous.baseVersion === next.baseVersion &&
    getInterval(previous) === getInterval(next) &&
    [previous, next].every(({ operation }) => operation === "edit" || operation === "conflict");
  if (!isSameSession) return false;
  const { from, to } = findReplacement(previous.source, next.source);
  return to - from <= MAX_REMOVED_CHARACTERS;
}

/** The ids of the revisions beyond `REVISION_LIMITS`. `revisions` is ordered newest first. */
export function findExpiredRevisions(revisions: { id: number; savedBy: string; byteCount: number }[]): number[] {
  const countByAdmin = new Map<string, number>();
  let totalBytes = 0;
  return revisions.flatMap(({ id, savedBy, byteCount }, index) => {
    const adminCount = (countByAdmin.get(savedBy) ?? 0) + 1;
    countByAdmin.set(savedBy, adminCount);
    totalBytes += byteCount;
    const isWithinLimits = index < REVISION_LIMITS.count && totalBytes <= REVISION_LIMITS.bytes;
    return isWithinLimits || adminCount <= REVISION_LIMITS.perAdmin ? [] : id;
  });
}
