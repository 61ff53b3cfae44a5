// The RFC 6962 Merkle tree (section 2.1). Sizes pass 2^32, so the arithmetic avoids bit operators.
import { sha256 } from "#sha256";

export const HASH_SIZE = 32;
export type Hash = Uint8Array;

/** A tree reduced to the roots of its complete subtrees, largest first: O(log n) hashes that suffice to extend it. */
export interface Tree {
  readonly size: number;
  readonly frontier: readonly Hash[];
}

/** The complete subtree over the leaves from `index * 2^level` up to `(index + 1) * 2^level`. */
export interface NodeId {
  readonly level: number;
  readonly index: number;
}

export const EMPTY_TREE: Tree = { size: 0, frontier: [] };

export function leafHash(data: string | Uint8Array): Hash {
  if (typeof data === "string") return sha256(`\0${data}`);
  const prefixed = new Uint8Array(1 + data.length);
  prefixed.set(data, 1);
  return sha256(prefixed);
}

const parentInput = new Uint8Array(1 + 2 * HASH_SIZE).fill(1);

/** Both children must be `HASH_SIZE` bytes long. */
export function parentHash(left: Hash, right: Hash): Hash {
  parentInput.set(left, 1);
  parentInput.set(right, 1 + HASH_SIZE);
  return sha256(parentInput);
}

/** Appends leaves. `completed` lists each new leaf followed by the nodes that it completes, two per leaf on average. */
export function extendTree(tree: Tree, leaves: Iterable<Hash>): { tree: Tree; completed: Hash[] } {
  const frontier = [...tree.frontier];
  const completed: Hash[] = [];
  let size = tree.size;
  for (let node of leaves) {
    completed.push(node);
    for (let siblings = size++; siblings % 2 === 1; siblings = (siblings - 1) / 2) {
      node = parentHash(frontier.pop()!, node);
      completed.push(node);
    }
    frontier.push(node);
  }
  return { tree: { size, frontier }, completed };
}

/** The root over adjacent complete subtrees, largest first. */
export function rootOf(subtrees: readonly Hash[]): Hash {
  return subtrees.length === 0 ? sha256("") : subtrees.reduceRight((right, left) => parentHash(left, right));
}

/** How many nodes a tree of this size has completed. */
export function completedCount(size: number): number {
  let count = 0;
  for (let nodes = size; nodes > 0; nodes = Math.floor(nodes / 2)) count += nodes;
  return count;
}

/** The leaf whose arrival completed the node. */
export function lastLeafOf({ level, index }: NodeId): number {
  return (index + 1) * 2 ** level - 1;
}

/** The node's place in the order in which `extendTree` reports nodes, counted from the empty tree. */
export function completionPosition(node: NodeId): number {
  return completedCount(lastLeafOf(node)) + node.level;
}

/** The complete subtrees that make up the leaves from `start` up to `end`, a range that the tree itself splits off. */
export function nodesCovering(start: number, end: number): NodeId[] {
  const nodes: NodeId[] = [];
  for (let at = start; at < end;) {
    let level = 0;
    let width = 1;
    for (; width * 2 <= end - at; width *= 2) level++;
    nodes.push({ level, index: at / width });
    at += width;
  }
  return nodes;
}

export function sameHash(left: Hash, right: Hash): boolean {
  if (left === right) return true;
  if (left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}
