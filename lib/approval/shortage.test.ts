import { expect, test } from "vitest";
import { DEFAULT_REQUIREMENT } from "./requirement";
import { createShortageCheck } from "./shortage";

const createAgent = (name, scopes, reviewerIndex) => ({
  name,
  scopes,
  owner: reviewerIndex === undefined ? null : { email: "olga@example.com", groups: [], reviewerIndex },
});
const SOLE_REVIEWER = { reviewers: [[]], requesters: [createAgent("laptop", ["codex.*"], 0)] };
const NO_REVIEWER = {
  reviewers: [],
  requesters: [createAgent("laptop", ["codex.*"], -1), createAgent("service", ["mail.*"])],
};
const ALLOWED = { allow_requester: true };

test.each([
  [SOLE_REVIEWER, { capability: "codex.Bash" }, {}, /^olga@example.com owns laptop.*allow_requester.*nobody/],
  [SOLE_REVIEWER, { capability: "*.Bash" }, {}, /owns laptop/],
  [SOLE_REVIEWER, { capability: "codex.Bash" }, ALLOWED, /^none$/],
  [SOLE_REVIEWER, { capability: "codex.Bash" }, { ...ALLOWED, quorum: 2 }, /only 1 can approve/],
  [SOLE_REVIEWER, { capability: "mail.send" }, {}, /^none$/],
  [SOLE_REVIEWER, { capability: "*", agent: "ci-*" }, {}, /^none$/],
  [NO_REVIEWER, { capability: "codex.Bash" }, ALLOWED, /^none$/],
  [NO_REVIEWER, { capability: "codex.Bash" }, {}, /nobody can approve/],
  [NO_REVIEWER, { capability: "*" }, ALLOWED, /nobody can approve/],
])("case %#: %j, %j, %j", (staffing, match, requirement, expected) => {
  const approval = { ...DEFAULT_REQUIREMENT, ...requirement };
  expect(createShortageCheck(staffing)({ match, approval }) ?? "none").toMatch(expected);
});
