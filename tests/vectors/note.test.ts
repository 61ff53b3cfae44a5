import { expect, test } from "vitest";
import { openCheckpoint } from "@/lib/evidence/checkpoint";
import { openNote, parseVerifierKey } from "@/lib/evidence/note";
import { EMPTY_TREE, extendTree, leafHash, rootOf } from "@/lib/evidence/tree";
import { readJsonVector, readVector } from "./files";

const { verifierKey, leavesUtf8, checkpointsBySize } = readJsonVector("note/tessera-log.json");

test("the specification's example opens with its key alone", () => {
  const note = readVector("note/c2sp-example.note");
  expect(openNote(note, parseVerifierKey(readVector("note/c2sp-example.vkey")))).toBe("This is an example message.\n");
  expect(() => openNote(note, parseVerifierKey(verifierKey))).toThrow(/not signed/);
});

test.each([...checkpointsBySize.keys()])("another log's checkpoint of size %i opens and has our root", (size) => {
  const checkpoint = openCheckpoint(checkpointsBySize[size], parseVerifierKey(verifierKey));
  const { tree } = extendTree(EMPTY_TREE, leavesUtf8.slice(0, size).map(leafHash));
  expect([checkpoint.size, ...checkpoint.root]).toEqual([size, ...rootOf(tree.frontier)]);
});
