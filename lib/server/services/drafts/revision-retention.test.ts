import { expect, it } from "vitest";
import { findExpiredRevisions, isContinuation } from "./revision-retention";

const RULE = "  - { match: { capability: a.b }, effect: block }\n";
const previous = {
  source: `rules:\n${RULE}`,
  baseVersion: 1,
  operation: "edit",
  savedBy: "ada",
  savedAt: new Date("2027-01-01T10:00:00Z"),
};
const next = { ...previous, source: `rules:\n${RULE}# typed`, savedAt: new Date("2027-01-01T10:04:59Z") };

it("makes no revision while one admin types", () => {
  expect(isContinuation(previous, next)).toBe(true);
});

it.each([
  { savedBy: "bob" },
  { operation: "upload" },
  { baseVersion: 2 },
  { savedAt: new Date("2027-01-01T10:05:00Z") },
  { source: "rules:\n" },
])("makes a revision before a save with %j", (change) => {
  expect(isContinuation(previous, { ...next, ...change })).toBe(false);
});

const createRevisions = (authors, byteCount) => authors.map((savedBy, id) => ({ id, savedBy, byteCount }));

it("keeps 200 revisions, and every admin's latest three", () => {
  const authors = [...Array(202).fill("bob"), ...Array(4).fill("ada")];
  expect(findExpiredRevisions(createRevisions(authors, 100))).toEqual([200, 201, 205]);
});

it("keeps 64 MiB of revisions, and every admin's latest three", () => {
  const authors = [...Array(6).fill("bob"), "ada"];
  expect(findExpiredRevisions(createRevisions(authors, 16 * 2 ** 20))).toEqual([4, 5]);
});
