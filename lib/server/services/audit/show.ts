// Evidence for a browser to check. Damage is passed on rather than thrown, so that an auditor gets to see it.
import { base64 } from "@scure/base";
import type { ShownEntry, ShownLeaf } from "@/lib/contracts/audit";
import { isProblem } from "@/lib/contracts/problem";
import { attachmentDigestOf } from "@/lib/evidence/citations";
import type { Entry } from "@/lib/evidence/entries";
import { checkInclusion } from "@/lib/evidence/proof";
import { leafHash } from "@/lib/evidence/tree";
import { digestOfJson } from "@/lib/json/canonical";
import { readEntries } from "../../log/entries";
import { readInclusionProofs } from "../../log/proofs";
import { searchLog } from "../../log/search";
import type { LogView } from "../../log/view";
import { showTexts, type TextOptions } from "./show-texts";

/** Null where the database is at odds with the log. */
export function unlessDamaged<Value>(reading: Promise<Value>): Promise<Value | null> {
  return reading.catch((error: unknown) => {
    if (isProblem(error) && error.code === "integrity_failure") return null;
    throw error;
  });
}

async function showProofs({ db, head }: LogView, indexes: readonly number[]): Promise<ShownLeaf["proof"][]> {
  const read = async (wanted: readonly number[]): Promise<string[][]> =>
    (await readInclusionProofs(db, wanted, head.size)).map((proof) => proof.map((hash) => base64.encode(hash)));
  // One missing node fails the joint read, and must not take the other entries' proofs with it.
  const readAlone = async (index: number): Promise<string[] | null> =>
    (await unlessDamaged(read([index])))?.[0] ?? null;
  return (await unlessDamaged(read(indexes))) ?? Promise.all(indexes.map(readAlone));
}

export async function showLeaves(view: LogView, indexes: readonly number[]): Promise<ShownLeaf[]> {
  const [stored, proofs] = await Promise.all([readEntries(view.db, indexes), showProofs(view, indexes)]);
  return stored.map((leaf, at) => ({ ...leaf, proof: proofs[at]! }));
}

/** The leaf's entry, if it is the one that was signed. */
export function provedEntryOf({ head }: LogView, { index, text, proof }: ShownLeaf): Entry | undefined {
  const hashes = proof?.map((hash) => base64.decode(hash));
  return hashes && checkInclusion(leafHash(text), index, head, hashes) ? (JSON.parse(text) as Entry) : undefined;
}

/** Erasure only moves forward, so the newest entry about it is the one that must account for any text that is gone. */
async function showErasure(view: LogView): Promise<ShownLeaf | undefined> {
  const newest = { before: view.head.size, order: "newest", limit: 1 } as const;
  return (await showLeaves(view, await searchLog(view.db, { types: ["texts_erased"] }, newest)))[0];
}

export async function showEntries(
  view: LogView,
  indexes: readonly number[],
  texts: TextOptions,
): Promise<ShownEntry[]> {
  const [leaves, attachments] = await Promise.all([showLeaves(view, indexes), showTexts(view, indexes, texts)]);
  const entries = leaves.map((leaf) => provedEntryOf(view, leaf));
  const isGone = (at: number): boolean =>
    attachments[at]!.state === "missing" && Boolean(entries[at] && attachmentDigestOf(entries[at]));
  const erasure = leaves.some((_, at) => isGone(at)) ? await showErasure(view) : undefined;
  return leaves.map((leaf, at) => {
    const entry = entries[at];
    const recordDigest = entry?.type === "decision" ? digestOfJson(entry.record) : null;
    return {
      ...leaf,
      recordDigest,
      attachment: erasure && isGone(at) ? { state: "erased", erasure } : attachments[at]!,
    };
  });
}
