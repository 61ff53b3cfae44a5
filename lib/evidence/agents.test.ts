import { expect, test } from "vitest";
import { StoryChecker } from "./story";
import { MemoryLog } from "./testing/memory-log";

const OWNER = "olga@example.com";
const ALLOWED = { allow_requester: true };

const setOwnerAccess = (log, fields) =>
  log.add("user_changed", { email: OWNER, roles: ["reviewer"], groups: [], disabled: false, ...fields });
const changeAgent = (log, fields) => log.add("agent_changed", { agent: "bot", owner: OWNER, ...fields });
const decideForOwner = (log, requirement) => Object.assign(log.decide(requirement), { owner: OWNER });

function createLog() {
  const log = new MemoryLog();
  log.reviewer("ana");
  log.reviewer("olga");
  log.add("agent_added", { agent: "bot", owner: OWNER, scopes: ["files.*"] });
  return log;
}

/** Logs an approved request, then `change`, then the consumption. */
const consumeAfter = (change) => (log) => {
  const request = decideForOwner(log, {});
  log.vote(request, "ana");
  change(log);
  log.consume(request);
};

test.each([
  ["an owner's approval", (log) => log.vote(decideForOwner(log, {}), "olga"), /requester_cannot_approve/],
  ["a decision that omits the owner", (log) => log.decide({}), /owner is absent; expected olga@/],
  [
    "a decision that names a previous owner",
    (log) => [changeAgent(log, { owner: undefined }), decideForOwner(log)],
    /expected none/,
  ],
  [
    "an allow outside the scope",
    (log) => [changeAgent(log, { scopes: ["mail.*"] }), decideForOwner(log)],
    /outside the agent's scope/,
  ],
  [
    "a decision for a disabled owner",
    (log) => [setOwnerAccess(log, { disabled: true }), decideForOwner(log)],
    /no active account/,
  ],
  [
    "the vote of an owner who is no reviewer, without allow_requester",
    (log) => [
      setOwnerAccess(log, { roles: ["admin"] }),
      log.vote(decideForOwner(log, {}), "olga", { verdict: "reject" }),
    ],
    /not an active reviewer/,
  ],
  [
    "the vote of an owner outside the rule's groups",
    (log) => log.vote(decideForOwner(log, { ...ALLOWED, groups: ["network"] }), "olga"),
    /not_in_group/,
  ],
  ["a consumption outside the scope", consumeAfter((log) => changeAgent(log, { scopes: ["mail.*"] })), /scope/],
  ["a consumption under a new owner", consumeAfter((log) => changeAgent(log, { owner: undefined })), /owner changed/],
  [
    "a consumption after the owner was disabled and enabled",
    consumeAfter((log) => [setOwnerAccess(log, { disabled: true }), setOwnerAccess(log, {})]),
    /owner was disabled/,
  ],
])("the verifier refuses %s", (_, appendEntries, message) => {
  const log = createLog();
  appendEntries(log);
  const checker = new StoryChecker();
  for (const entry of log.entries.slice(0, -1)) checker.check(entry);
  expect(() => checker.check(log.entries.at(-1))).toThrow(message);
});

test("the verifier accepts an owner's approval under allow_requester, and a scope change that keeps the capability", () => {
  const log = createLog();
  setOwnerAccess(log, { roles: ["admin"] });
  const request = decideForOwner(log, ALLOWED);
  log.vote(request, "olga");
  changeAgent(log, { scopes: ["files.read"] });
  log.consume(request);
  const finalStates = [];
  const checker = new StoryChecker(({ state }) => finalStates.push(state));
  for (const entry of log.entries) checker.check(entry);
  expect(finalStates).toEqual(["consumed"]);
});
