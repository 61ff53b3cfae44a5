import type { Entry } from "./entries";
import { EvidenceError } from "./error";
import { inclusionChecker, type TreeHead } from "./proof";
import { EMPTY_TREE, extendTree, type Hash, leafHash, rootOf, sameHash } from "./tree";

export interface LogLine {
  readonly index: number;
  /** The entry's exact text. */
  readonly text: string;
}

export interface ProvenLine extends LogLine {
  readonly leaf: Hash;
  /** Only in a filtered snapshot. */
  readonly proof?: readonly Hash[];
}

export interface OpenedLine {
  readonly index: number;
  readonly entry: Entry;
  /** The intention or other text beside the entry: null if it was erased, left out if there never was any. */
  readonly attachment?: string | null;
}

/** All or part of a log as of one signed head, read from storage that is not trusted. */
export interface Snapshot {
  readonly head: TreeHead;
  /** Null for the whole log. */
  readonly filter: Record<string, string> | null;
  /** The selected entries in order, in pages that are never empty. May be read several times. */
  pages(): AsyncIterable<readonly LogLine[]>;
  prove(lines: readonly LogLine[]): Promise<Hash[][]>;
  /** Given only when intentions were asked for. Yields each of the lines once, in order. */
  readonly intentions?: (lines: readonly LogLine[]) => AsyncIterable<OpenedLine>;
}

export function entryOf({ text }: LogLine): Entry {
  return JSON.parse(text) as Entry;
}

/**
 * The snapshot's pages, checked against its head. A filtered page is proved before it is yielded. The whole log is
 * proved by its root, so nothing read from it may be signed or handed over as whole until the iteration has ended.
 */
export async function* provenPages(snapshot: Snapshot): AsyncGenerator<ProvenLine[]> {
  const { head, filter } = snapshot;
  const isIncluded = inclusionChecker(head);
  let tree = EMPTY_TREE;
  let previous = -1;
  for await (const page of snapshot.pages()) {
    const proofs = filter ? await snapshot.prove(page) : undefined;
    const lines = page.map(({ index, text }, at) => ({ index, text, leaf: leafHash(text), proof: proofs?.[at] }));
    for (const { index, leaf, proof = [] } of lines) {
      const isInLog = filter ? index > previous && isIncluded(leaf, index, proof) : index === previous + 1;
      if (!isInLog) throw new EvidenceError(`Entry ${filter ? index : previous + 1} is not as it was signed.`);
      previous = index;
    }
    if (!filter) {
      tree = extendTree(
        tree,
        lines.map(({ leaf }) => leaf),
      ).tree;
    }
    yield lines;
  }
  if (!filter && !sameHash(rootOf(tree.frontier), head.root)) {
    throw new EvidenceError("The stored entries do not give the signed root.");
  }
}
