import { expect, test } from "vitest";
import {
  assembleProof,
  checkConsistency,
  checkInclusion,
  inclusionChecker,
  planConsistency,
  planInclusion,
} from "./proof";
import { naiveConsistency, naiveInclusion, naiveRoot, sampleLeaves } from "./testing/naive-tree";
import { completionPosition, EMPTY_TREE, extendTree, leafHash } from "./tree";

const leaves = sampleLeaves(40);
const { completed } = extendTree(EMPTY_TREE, leaves.map(leafHash));
const stored = (node) => completed[completionPosition(node)];
const headAt = (size) => ({ size, root: naiveRoot(leaves.slice(0, size)) });
const stranger = leafHash("not in the tree");
const sizes = leaves.map((_, at) => at + 1);

const damaged = (proof) => [
  [...proof, stranger],
  ...proof.flatMap((hash, at) => [proof.with(at, stranger), proof.with(at, hash.subarray(1)), proof.toSpliced(at, 1)]),
];

test.each(sizes)("every leaf of a tree of %i has the naive proof, and only that proof checks", (size) => {
  const head = headAt(size);
  for (let index = 0; index < size; index++) {
    const leaf = leafHash(leaves[index]);
    const proof = assembleProof(planInclusion(index, size), stored);
    expect(proof).toEqual(naiveInclusion(index, leaves.slice(0, size)));
    expect(checkInclusion(leaf, index, head, proof)).toBe(true);
    expect(checkInclusion(stranger, index, head, proof)).toBe(false);
    expect(checkInclusion(leaf, index + 1, head, proof)).toBe(false);
    expect(checkInclusion(leaf, index - 1, head, proof)).toBe(false);
    expect(damaged(proof).some((bad) => checkInclusion(leaf, index, head, bad))).toBe(false);
  }
});

test.each(sizes)("every earlier size of a tree of %i has the naive proof, and only that proof checks", (size) => {
  const newer = headAt(size);
  for (let oldSize = 1; oldSize <= size; oldSize++) {
    const older = headAt(oldSize);
    const proof = assembleProof(planConsistency(oldSize, size), stored);
    expect(proof).toEqual(naiveConsistency(oldSize, leaves.slice(0, size)));
    expect(checkConsistency(older, newer, proof)).toBe(true);
    expect(checkConsistency({ ...older, root: stranger }, newer, proof)).toBe(false);
    expect(checkConsistency(older, { ...newer, root: stranger }, proof)).toBe(false);
    expect(damaged(proof).some((bad) => checkConsistency(older, newer, bad))).toBe(false);
  }
});

test("a checker that remembers earlier proofs gives the same answers", () => {
  const isIncluded = inclusionChecker(headAt(leaves.length));
  for (const [index, leaf] of leaves.map(leafHash).entries()) {
    const proof = naiveInclusion(index, leaves);
    expect(isIncluded(leaf, index, proof)).toBe(true);
    expect(isIncluded(stranger, index, proof)).toBe(false);
    expect(damaged(proof).some((bad) => isIncluded(leaf, index, bad))).toBe(false);
  }
});

test("impossible positions are refused", () => {
  for (const index of [-1, 3, 0.5, NaN]) expect(() => planInclusion(index, 3)).toThrow(RangeError);
  for (const oldSize of [0, 4]) expect(() => planConsistency(oldSize, 3)).toThrow(RangeError);
  expect(checkConsistency(headAt(0), headAt(3), [])).toBe(false);
  expect(checkConsistency(headAt(4), headAt(3), [])).toBe(false);
});

test("a proof in a huge tree needs few nodes", () => {
  expect(planInclusion(12_345, 2 ** 40 - 1).flat().length).toBeLessThan(80);
});
