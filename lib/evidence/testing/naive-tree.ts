// RFC 6962's recursive definitions, sharing no code with the tree under test.
import { createHash } from "node:crypto";

const hash = (...parts: Uint8Array[]) => new Uint8Array(createHash("sha256").update(Buffer.concat(parts)).digest());
const split = (count: number) => 2 ** Math.floor(Math.log2(count - 1));

export function naiveRoot(leaves: Uint8Array[]): Uint8Array {
  if (leaves.length === 0) return hash();
  if (leaves.length === 1) return hash(Buffer.of(0), leaves[0]);
  const half = split(leaves.length);
  return hash(Buffer.of(1), naiveRoot(leaves.slice(0, half)), naiveRoot(leaves.slice(half)));
}

export function naiveInclusion(index: number, leaves: Uint8Array[]): Uint8Array[] {
  if (leaves.length === 1) return [];
  const half = split(leaves.length);
  const [left, right] = [leaves.slice(0, half), leaves.slice(half)];
  return index < half
    ? [...naiveInclusion(index, left), naiveRoot(right)]
    : [...naiveInclusion(index - half, right), naiveRoot(left)];
}

export function naiveConsistency(oldSize: number, leaves: Uint8Array[], isWholeOldTree = true): Uint8Array[] {
  if (oldSize === leaves.length) return isWholeOldTree ? [] : [naiveRoot(leaves)];
  const half = split(leaves.length);
  const [left, right] = [leaves.slice(0, half), leaves.slice(half)];
  return oldSize <= half
    ? [...naiveConsistency(oldSize, left, isWholeOldTree), naiveRoot(right)]
    : [...naiveConsistency(oldSize - half, right, false), naiveRoot(left)];
}

export const sampleLeaves = (count: number) => Array.from({ length: count }, (_, at) => Buffer.from(`leaf ${at}`));
