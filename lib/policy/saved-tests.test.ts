import { expect, test } from "vitest";
import { checkPolicy } from "./check";
import { addTest, replaceTest } from "./edit/edits";
import { outlineOf, textOf } from "./edit/outline";
import { parsePolicy } from "./parse";

const ID = 1234567890123456789n;
const POLICY = `rules:
  - { match: { capability: a.get, args: { id: { op: eq, value: "${ID}" } } }, effect: block }
  - { match: { capability: a.get }, effect: allow }
`;
const createTest = (id, expected) => ({
  name: "id",
  subject: { agent: "bot", capability: "a.get", args: { id, others: [-id] } },
  expect: expected,
});

test("a saved test keeps a large integer exact", () => {
  const added = addTest(outlineOf(POLICY).outline, createTest(ID, "block"));
  const replaced = replaceTest(added, 0, createTest(ID + 1n, "allow"));
  for (const [outline, expected] of [
    [added, createTest(ID, "block")],
    [replaced, createTest(ID + 1n, "allow")],
  ]) {
    const parsed = parsePolicy(textOf(outline));
    expect(parsed).toMatchObject({ tests: [expected] });
    expect(checkPolicy(null, parsed).tests).toMatchObject([{ passed: true }]);
  }
});
