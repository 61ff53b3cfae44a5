import * as fc from "fast-check";
import { expect, test } from "vitest";
import { naiveRoot, sampleLeaves } from "./testing/naive-tree";
import { completedCount, completionPosition, EMPTY_TREE, extendTree, leafHash, nodesCovering, rootOf } from "./tree";

const leaves = sampleLeaves(130);
const hashes = leaves.map(leafHash);

test("the root equals the naive tree's at every size", () => {
  for (let size = 0; size <= leaves.length; size++) {
    const { tree, completed } = extendTree(EMPTY_TREE, hashes.slice(0, size));
    expect(rootOf(tree.frontier)).toEqual(naiveRoot(leaves.slice(0, size)));
    expect(completed).toHaveLength(completedCount(size));
  }
});

test("how leaves are batched changes neither the tree nor the stored nodes", async () => {
  const whole = extendTree(EMPTY_TREE, hashes);
  const property = fc.property(fc.nat(hashes.length), (cut) => {
    const first = extendTree(EMPTY_TREE, hashes.slice(0, cut));
    const before = [...first.tree.frontier];
    const second = extendTree(first.tree, hashes.slice(cut));
    expect(second.tree).toEqual(whole.tree);
    expect([...first.completed, ...second.completed]).toEqual(whole.completed);
    expect(first.tree.frontier).toEqual(before);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("every complete subtree is stored where completionPosition says", () => {
  const { completed } = extendTree(EMPTY_TREE, hashes);
  for (let level = 0, width = 1; width <= leaves.length; level++, width *= 2) {
    for (let index = 0; (index + 1) * width <= leaves.length; index++) {
      const root = naiveRoot(leaves.slice(index * width, (index + 1) * width));
      expect(completed[completionPosition({ level, index })]).toEqual(root);
    }
  }
});

test("a text hashes as its UTF-8 bytes", () => {
  expect(leafHash("é😀\0")).toEqual(leafHash(Buffer.from("é😀\0")));
});

test("the arithmetic holds past 2^32 leaves", () => {
  expect(completedCount(2 ** 40)).toBe(2 ** 41 - 1);
  expect(nodesCovering(0, 2 ** 40 + 1)).toEqual([
    { level: 40, index: 0 },
    { level: 0, index: 2 ** 40 },
  ]);
});
