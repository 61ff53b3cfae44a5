import { expect, test } from "vitest";
import { checkConsistency, checkInclusion } from "@/lib/evidence/proof";
import { EMPTY_TREE, extendTree, leafHash, rootOf } from "@/lib/evidence/tree";
import { readJsonVector } from "./files";

const bytes = (base64) => Buffer.from(base64 ?? "", "base64");
// Sizes past 2^53 round to numbers that are no safe integers, which the checks refuse.
const head = (size, root) => ({ size: Number(size), root: bytes(root) });

test("the root at each size is the published one", () => {
  const { leavesHex, rootsHexBySize } = readJsonVector("merkle/tree.json");
  const leaves = leavesHex.map((hex) => leafHash(Buffer.from(hex, "hex")));
  const rootAt = (size) => rootOf(extendTree(EMPTY_TREE, leaves.slice(0, size)).tree.frontier);
  expect(rootsHexBySize.map((_, size) => Buffer.from(rootAt(size)).toString("hex"))).toEqual(rootsHexBySize);
});

test.each(readJsonVector("merkle/inclusion.json"))("inclusion $name", (vector) => {
  const { leafHash, leafIdx, treeSize, root, proof, wantErr } = vector;
  expect(checkInclusion(bytes(leafHash), Number(leafIdx), head(treeSize, root), (proof ?? []).map(bytes))).toBe(
    !wantErr,
  );
});

test.each(readJsonVector("merkle/consistency.json"))("consistency $name", (vector) => {
  const { size1, root1, size2, root2, proof, wantErr } = vector;
  expect(checkConsistency(head(size1, root1), head(size2, root2), (proof ?? []).map(bytes))).toBe(!wantErr);
});
