import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parsePolicy } from "../parse";
import { mergeBaseVersions } from "./base-version";
import { resolveClashes } from "./merge";
import { mergeDraft } from "./merge-draft";

const formatRule = (id, effect = "allow") =>
  `  - id: ${id}\n    match: { capability: a.${id} }\n    effect: ${effect}\n`;
const formatFile = (ids, blockedIds = "") =>
  ids === ""
    ? "rules: []\n"
    : `rules:\n${[...ids].map((id) => formatRule(id, blockedIds.includes(id) ? "block" : "allow")).join("")}`;
const parseIds = (text) => parsePolicy(text).policy.rules.map(({ id }) => id);
const listRemovedIds = ({ changes }) => changes.rules.filter(({ kind }) => kind === "removed").map(({ id }) => id);
const LIVE = formatFile("ab");
const runMerge = (ancestor, mine, text, keepsMine = false) =>
  mergeDraft({ base: LIVE, ancestor, mine, theirs: { text, name: "bob" }, keepsMine });

it("reports the saved rules that another admin's upload removed, and can keep them", () => {
  const texts = [formatFile("abxy"), formatFile("abxyz"), formatFile("uab")];
  const report = runMerge(...texts);
  expect(parseIds(report.text).join("")).toBe("uabz");
  expect(report.lost).toEqual({ rules: ["x", "y"], tests: [] });
  const kept = runMerge(...texts, true);
  expect(parseIds(kept.text).join("")).toBe("uabxyz");
  expect(kept.lost.rules).toEqual([]);
});

it("reports a saved change and a saved deletion that another admin's discard reverted", () => {
  const texts = [formatFile("a", "a"), formatFile("za", "a"), LIVE];
  const report = runMerge(...texts);
  expect(report.lost.rules).toEqual(["a", "b"]);
  const kept = runMerge(...texts, true);
  expect(kept.text).toBe(texts[1]);
});

it("reports a removed test, and can keep it", () => {
  const test = "tests:\n  - { name: stays allowed, capability: a.a, expect: allow }\n";
  const texts = [LIVE + test, formatFile("ab", "b") + test, LIVE];
  const report = runMerge(...texts);
  expect(report.lost).toEqual({ rules: [], tests: ["stays allowed"] });
  expect(runMerge(...texts, true).text).toBe(texts[1]);
});

it("lists my own deletion and their change to a published rule, but counts neither as lost", () => {
  const report = runMerge(LIVE, formatFile("a"), formatFile("ab", "a"));
  expect(report.changes.rules).toMatchObject([
    { id: "b", kind: "removed" },
    { id: "a", kind: "changed" },
  ]);
  expect(report.lost.rules).toEqual([]);
});

it("removes nothing in favour of a text with errors", () => {
  const mine = formatFile("abx");
  expect(resolveClashes(runMerge(mine, mine, "rules: [").text, "mine")).toBe(mine);
});

it("lists exactly the rules that the result lacks, and keeps mine on request", async () => {
  const file = fc
    .tuple(fc.shuffledSubarray([..."abcde"]), fc.subarray([..."ab"]))
    .map(([ids, blockedIds]) => formatFile(ids.join(""), blockedIds.join("")));
  const listResultIds = ({ text }) => new Set(text.match(/(?<=- id: )\w/g));
  const property = fc.property(file, file, file, (ancestor, mine, theirs) => {
    const texts = [ancestor, mine, theirs];
    const report = runMerge(...texts);
    const missingIds = new Set([...parseIds(mine), ...parseIds(theirs)]).difference(listResultIds(report));
    expect(new Set(listRemovedIds(report))).toEqual(missingIds);
    expect([...new Set(parseIds(mine)).difference(listResultIds(runMerge(...texts, true)))]).toEqual([]);
  });
  await fc.assert(property, { seed: 15, numRuns: 250 });
});

it.each([
  { name: "they undid the merge of version 7", ancestor: 7, mine: 7, theirs: 6, expected: 6 },
  { name: "I undid the merge of version 7", ancestor: 7, mine: 6, theirs: 7, expected: 6 },
  { name: "they merged version 7", ancestor: 6, mine: 6, theirs: 7, expected: 7 },
  { name: "I merged version 7", ancestor: 6, mine: 7, theirs: 6, expected: 7 },
  { name: "one went back and one forward", ancestor: 7, mine: 8, theirs: 6, expected: 6 },
  { name: "the ancestor's version is unknown", ancestor: undefined, mine: 7, theirs: 6, expected: 6 },
])("the base version is $expected if $name", ({ ancestor, mine, theirs, expected }) => {
  expect(mergeBaseVersions(ancestor, mine, theirs)).toBe(expected);
});
