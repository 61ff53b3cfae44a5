import { expect, test } from "vitest";
import { DEFAULT_REQUIREMENT } from "./requirement";
import { shortfall } from "./shortfall";

const REVIEWERS = [["network", "security"], ["finance"], ["finance"], []];

test.each([
  [{ quorum: 4 }, undefined],
  [{ groups: ["network", "finance"], each_group: true }, undefined],
  [{ quorum: 5 }, "This needs 5 reviewers, and only 4 can approve it."],
  [{ quorum: 3, groups: ["finance"] }, "This needs 3 reviewers, and only 2 can approve it."],
  [{ groups: ["finance", "netwrok"] }, 'No reviewer is in the group "netwrok". Did you mean "network"?'],
  [{ escalate: { after: 60, to: "leads" } }, 'No reviewer is in the group "leads".'],
  [
    { groups: ["network", "security", "finance"], each_group: true },
    "Each group needs a different reviewer, and they share too few.",
  ],
])("%j", (demands, message) => {
  expect(shortfall({ ...DEFAULT_REQUIREMENT, ...demands }, REVIEWERS)).toBe(message);
});
