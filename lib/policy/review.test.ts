import { expect, test } from "vitest";
import { impactOf } from "./analysis/impact";
import { Backtest } from "./backtest";
import { coverage } from "./coverage";
import { describeRule } from "./describe";
import { diffRules } from "./diff";
import { explain } from "./explain";
import { catalogOf, compiled, parsed, rule, subject } from "./testing/policies";

const catalog = catalogOf({ list: [], open: ["port"], wipe: [] });
const upTo = (value) => rule("allow", "fw.open", { port: { op: "lte", value } }, { id: "ports" });

test("a rule reads as a sentence", () => {
  const args = {
    amount: { op: "gt", value: 500 },
    ips__scope: { op: "in", value: ["public", "reserved"], each: "any", not: true, or_absent: true },
  };
  const [one] = parsed([rule("approve", "pay.*", args, { approval: { quorum: 2, groups: ["finance"] } })]).policy.rules;
  expect(describeRule(one)).toBe(
    'Require approval for anything matching pay.* when amount is greater than 500 and the scope of some item of ips is none of "public" or "reserved" (or ips is absent), by 2 people from finance.',
  );
});

test("an explanation says why each earlier rule was passed over", () => {
  const forEve = { match: { capability: "*", agent: "eve" }, effect: "allow" };
  const policy = compiled(
    [
      rule("allow", "*", undefined, { disabled: true }),
      rule("allow", "fw.list"),
      forEve,
      upTo(80),
      rule("warn", "*"),
      upTo(1),
    ].map((one, id) => ({ ...one, id })),
  );
  const { verdict, passedOver } = explain(catalog, policy, subject("fw.open", { port: 443 }));
  expect(verdict.ruleIndex).toBe(4);
  expect(passedOver.map(({ cause }) => cause)).toEqual(["disabled", "capability", "agent", "condition"]);
  expect(passedOver[3].message).toBe("It only applies when port is at most 80.");
});

test("a diff names the one rule that moved, not all that it passed", () => {
  const list = (names, effects = {}) =>
    parsed([...names].map((id) => rule(effects[id] ?? "allow", id, undefined, { id }))).policy;
  const changes = diffRules(list("abcde"), list("bcdaf", { c: "block" }));
  expect(changes.map(({ kind, id, fields }) => `${kind} ${id} ${fields}`.trim())).toEqual([
    "removed e",
    "changed c effect",
    "moved a",
    "added f",
  ]);
});

test("a raised limit is looser, with an example between the two limits", () => {
  const { shifts, complete } = impactOf(catalog, compiled([upTo(80)]), compiled([upTo(90)]));
  expect(complete).toBe(true);
  expect(shifts).toMatchObject([{ direction: "looser", before: { decision: "block" }, after: { decision: "allow" } }]);
  expect(shifts[0].example.args.port).toSatisfy((port) => port > 80 && port <= 90);
});

test("a smaller quorum is looser, and a comparison of patterns admits that it is incomplete", () => {
  const needing = (quorum) =>
    compiled([rule("approve", "fw.wipe", { name: { op: "glob", value: "tmp-*" } }, { approval: { quorum } })]);
  expect(impactOf(catalog, needing(2), needing(1))).toMatchObject({
    complete: false,
    shifts: [{ direction: "looser", example: { args: { name: "tmp-x" } } }],
  });
});

test("a backtest counts every change and keeps a few examples", () => {
  const backtest = new Backtest(catalog, compiled([upTo(80)]));
  for (let port = 1; port <= 100; port++)
    backtest.add(subject("fw.open", { port }), { decision: port > 10 ? "allow" : "block" }, port);
  const { groups, ...counts } = backtest.report();
  expect(counts).toEqual({ total: 100, unchanged: 70, looser: 10, tighter: 20 });
  expect(groups.map(({ ruleIndex, examples }) => [ruleIndex, examples.length])).toEqual([
    [0, 5],
    [null, 5],
  ]);
});

test.each([
  [{}, "unchanged"],
  [{ quorum: 1 }, "looser"],
  [{ groups: ["ops", "sales"] }, "looser"],
  [{ step_up: false }, "looser"],
  [{ allow_requester: true }, "looser"],
  [{ allow_requester: true, quorum: 3 }, "looser"],
  [{ quorum: 3, groups: undefined }, "looser"],
  [{ quorum: 3 }, "tighter"],
])("a backtest counts an approval changed by %j as %s", (change, count) => {
  const strict = { quorum: 2, groups: ["ops"], step_up: true };
  const needing = (approval) => compiled([rule("approve", "fw.list", undefined, { approval })]);
  const backtest = new Backtest(catalog, needing({ ...strict, ...change }));
  const requirement = needing(strict).rules[0].rule.approval;
  backtest.add(subject("fw.list", {}), { decision: "require_approval", requirement });
  expect(backtest.report()).toMatchObject({ total: 1, [count]: 1 });
});

test("coverage shows what falls to the default", () => {
  const policy = compiled([upTo(80), rule("allow", "fw.l*"), rule("block", "fw.list")]);
  expect(coverage(catalog, policy).map(({ ruleIndexes, fallsToDefault }) => [ruleIndexes, fallsToDefault])).toEqual([
    [[1], false],
    [[0], true],
    [[], true],
  ]);
});
