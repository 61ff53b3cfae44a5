// Inclusion and consistency proofs (RFC 6962, sections 2.1.1 and 2.1.2). Proving and checking share one walk.
import { type Hash, HASH_SIZE, type NodeId, nodesCovering, parentHash, rootOf, sameHash } from "./tree";

/** The leaves from `start` up to `end`. A proof is the root of each of its spans, nearest the leaves first. */
interface Span {
  readonly start: number;
  readonly end: number;
}

/** For each hash of a proof, the stored nodes from which it is computed. O(log n) nodes in all. */
export type ProofPlan = NodeId[][];

/** Walks from the root towards leaf `index` until `arrived`, collecting the subtrees passed by. */
function descend(index: number, size: number, arrived: (span: Span) => boolean): { last: Span; siblings: Span[] } {
  const siblings: Span[] = [];
  let last: Span = { start: 0, end: size };
  let half = 1;
  while (half * 2 < size) half *= 2;
  while (!arrived(last)) {
    while (half >= last.end - last.start) half /= 2;
    const left = { start: last.start, end: last.start + half };
    const right = { start: left.end, end: last.end };
    siblings.push(index < left.end ? right : left);
    last = index < left.end ? left : right;
  }
  return { last, siblings: siblings.reverse() };
}

function inclusionSpans(index: number, size: number): Span[] {
  return descend(index, size, ({ start, end }) => end - start === 1).siblings;
}

function consistencyWalk(oldSize: number, newSize: number): { last: Span; siblings: Span[] } {
  return descend(oldSize - 1, newSize, ({ end }) => end === oldSize);
}

function isLeafOf(index: number, size: number): boolean {
  return Number.isSafeInteger(index) && Number.isSafeInteger(size) && index >= 0 && index < size;
}

function planFor(spans: Span[]): ProofPlan {
  return spans.map(({ start, end }) => nodesCovering(start, end));
}

export function planInclusion(index: number, size: number): ProofPlan {
  if (!isLeafOf(index, size)) throw new RangeError(`A tree of ${size} leaves has no leaf ${index}.`);
  return planFor(inclusionSpans(index, size));
}

export function planConsistency(oldSize: number, newSize: number): ProofPlan {
  if (!isLeafOf(oldSize - 1, newSize)) throw new RangeError(`No proof leads from size ${oldSize} to size ${newSize}.`);
  const { last, siblings } = consistencyWalk(oldSize, newSize);
  // When the old tree is a complete subtree, its root is that hash and the checker already has it.
  return planFor(last.start === 0 ? siblings : [last, ...siblings]);
}

export function assembleProof(plan: ProofPlan, hashOf: (node: NodeId) => Hash): Hash[] {
  return plan.map((nodes) => rootOf(nodes.map(hashOf)));
}

export interface TreeHead {
  readonly size: number;
  readonly root: Hash;
}

export function checkInclusion(leaf: Hash, index: number, head: TreeHead, proof: readonly Hash[]): boolean {
  return inclusionChecker(head)(leaf, index, proof);
}

/** For many proofs in a row. Nearby leaves share most of their way to the root, which is then hashed only once. */
export function inclusionChecker(head: TreeHead): (leaf: Hash, index: number, proof: readonly Hash[]) => boolean {
  const lastByDepth: { left: Hash; right: Hash; parent: Hash }[] = [];
  function join(left: Hash, right: Hash, depth: number): Hash {
    const last = lastByDepth[depth];
    if (last && sameHash(last.left, left) && sameHash(last.right, right)) return last.parent;
    return (lastByDepth[depth] = { left, right, parent: parentHash(left, right) }).parent;
  }
  return (leaf, index, proof) => {
    if (!isLeafOf(index, head.size) || !areHashes([leaf, ...proof])) return false;
    const spans = inclusionSpans(index, head.size);
    if (spans.length !== proof.length) return false;
    const root = proof.reduce((node, sibling, step) => {
      const depth = proof.length - 1 - step;
      return spans[step]!.start > index ? join(node, sibling, depth) : join(sibling, node, depth);
    }, leaf);
    return sameHash(root, head.root);
  };
}

/** Whether `newer` extends `older`. Nothing can be proved from an empty tree, so that is refused. */
export function checkConsistency(older: TreeHead, newer: TreeHead, proof: readonly Hash[]): boolean {
  if (!isLeafOf(older.size - 1, newer.size)) return false;
  if (older.size === newer.size) return proof.length === 0 && sameHash(older.root, newer.root);
  const { last, siblings } = consistencyWalk(older.size, newer.size);
  const hashes = last.start === 0 ? [older.root, ...proof] : proof;
  if (hashes.length !== siblings.length + 1 || !areHashes(hashes)) return false;
  let oldRoot = hashes[0]!;
  let newRoot = oldRoot;
  siblings.forEach(({ start }, step) => {
    const sibling = hashes[step + 1]!;
    const isInOldTree = start < older.size;
    if (isInOldTree) oldRoot = parentHash(sibling, oldRoot);
    newRoot = isInOldTree ? parentHash(sibling, newRoot) : parentHash(newRoot, sibling);
  });
  return sameHash(oldRoot, older.root) && sameHash(newRoot, newer.root);
}

function areHashes(hashes: readonly Hash[]): boolean {
  return hashes.every((hash) => hash.length === HASH_SIZE);
}
