import { expect, test } from "vitest";
import { analyse } from "./analysis/analyse";
import { impactOf } from "./analysis/impact";
import { Backtest } from "./backtest";
import { explain } from "./explain";
import { catalogOf, compiled, rule, subject } from "./testing/policies";

const request = subject("fw.pay", { amount: "5,000" });
const above = (value) => ({ amount: { op: "gt", value } });
/** A step is an effect or the terms of an approval. Every step but the last is unevaluable for `request`. */
const compileSteps = (...steps) =>
  compiled(
    steps.map((step, index) =>
      rule(typeof step === "string" ? step : "approve", "fw.pay", index < steps.length - 1 ? above(index) : undefined, {
        id: `r${index}`,
        ...(typeof step === "object" && { approval: step }),
      }),
    ),
  );

test.each([
  [["approve", "allow"], 0],
  [["approve", "warn"], 0],
  [["allow", "approve"], 1],
  [["approve", "approve"], 0],
  [[{ quorum: 2 }, {}], 0],
  [[{}, { step_up: true }], 1],
  [[{ allow_requester: true }, {}], 1],
  [[{ groups: ["a", "b"] }, { groups: ["a"] }], 1],
  [["allow", { quorum: 2 }, "approve", "allow"], 1],
  [[{ groups: ["a"] }, { quorum: 2 }, { groups: ["a"], quorum: 2 }], 2],
])("unevaluable %j needs the approval of rule %i", (steps, ruleIndex) => {
  const policy = compileSteps(...steps);
  expect(policy.evaluate(request)).toMatchObject({
    decision: "require_approval",
    ruleIndex,
    rule: policy.rules[ruleIndex].rule,
    reasonCodes: ["unevaluable_test"],
  });
});

test.each([
  [["allow", "allow"]],
  [["warn", "allow"]],
  [["block", "approve"]],
  [["approve", "block"]],
  [["approve", "block", "approve"]],
  [["approve", "allow", "allow"]],
  [[{ groups: ["a"] }, { groups: ["b"] }]],
  [[{ quorum: 2 }, { step_up: true }]],
])("unevaluable %j is blocked", (steps) => {
  const verdict = compileSteps(...steps).evaluate(request);
  expect(verdict).toMatchObject({ decision: "block", ruleIndex: 0, reasonCodes: ["condition_error"] });
});

test("an unevaluable approval rule with only the default after it blocks", () => {
  expect(compiled([rule("approve", "*", above(1))]).evaluate(request).reasonCodes).toEqual(["condition_error"]);
});

test.each(["git -C app push", "$PYTHON -m pytest"])("an approval rule on git push asks about %s", (command) => {
  const policy = compiled([
    rule("approve", "*", { command: { op: "command_has", value: ["git push"] } }),
    rule("allow", "*"),
  ]);
  expect(policy.evaluate(subject("host.Bash", { command })).decision).toBe("require_approval");
});

test.each([
  [above(1), "5,000", '"amount" needs a number or a plain decimal string, but the argument is text in another form'],
  [above(1), [5000], '"amount" needs a number or a plain decimal string, but the argument is a list'],
  [above(1), true, '"amount" needs a number or a plain decimal string, but the argument is a boolean'],
  [
    { "amount.net": { op: "eq", value: "a" } },
    5000,
    '"amount.net" needs a single value, but its path runs through a value that is not an object',
  ],
  [
    { amount: { op: "eq", value: "a", each: "any" } },
    ["b", { net: 5000 }],
    '"amount" needs a list, each item a single value, but item 2 is an object',
  ],
  [
    { amount: { op: "eq", value: "a", each: "any" } },
    "5000",
    '"amount" needs a list, each item a single value, but the argument is not a list',
  ],
])("the reason names the rule, the argument and the cause: %j on %j", (args, amount, expected) => {
  const more = { id: "large", reason: "Finance decides.", reason_code: "finance" };
  const verdict = compiled([rule("approve", "*", args, more), rule("allow", "*")]).evaluate(subject("a.b", { amount }));
  expect(verdict.reason).toBe(`Finance decides. Rule "large" could not be evaluated: its test of ${expected}.`);
  expect(verdict.reasonCodes).toEqual(["finance", "unevaluable_test"]);
});

test("each of 2,000 unevaluable rules is evaluated once, and the reason stays short", () => {
  const policy = compileSteps(...Array(2000).fill("approve"), "allow");
  let readCount = 0;
  const args = {
    get amount() {
      readCount++;
      return "5,000";
    },
  };
  const { decision, reason } = policy.evaluate(subject("fw.pay", args));
  expect(decision).toBe("require_approval");
  expect(readCount).toBeLessThan(2020);
  expect(reason).toMatch(/"r2" could not be evaluated: [^.]+\. 1,997 more rules could not be evaluated\.$/);
});

test("an explanation lists the unevaluable rules above the deciding one", () => {
  const { verdict, passedOver } = explain(null, compileSteps("allow", "approve"), request);
  expect(passedOver).toEqual([{ ruleIndex: 0, cause: "unevaluable", message: verdict.unevaluable[0].message }]);
});

test("an approval rule that only unevaluable requests reach is not reported as shadowed", () => {
  const halves = [rule("allow", "fw.pay", above(5)), rule("allow", "fw.pay", { amount: { op: "lte", value: 5 } })];
  const findCodes = (...rules) => analyse(catalogOf({ pay: ["amount"] }), compiled(rules)).map(({ code }) => code);
  expect(findCodes(...halves, rule("approve", "fw.pay"))).toEqual([]);
  expect(findCodes(...halves, rule("approve", "fw.pay", above(9)))).toEqual(["shadowed_rule"]);
  expect(findCodes(...halves, rule("block", "fw.pay"))).toEqual(["shadowed_rule"]);
});

test("a comparison finds a change that only unevaluable requests reach", () => {
  const halves = [rule("approve", "fw.pay", above(5)), rule("allow", "fw.pay", { amount: { op: "lte", value: 5 } })];
  const [before, after] = [compiled(halves), compiled([...halves, rule("approve", "fw.pay")])];
  expect(impactOf(catalogOf({ pay: ["amount"] }), before, after)).toMatchObject({
    complete: true,
    shifts: [{ direction: "looser", before: { decision: "block" }, after: { decision: "require_approval" } }],
  });
});

test("a backtest compares the approval that an unevaluable request would need", () => {
  const backtest = new Backtest(null, compileSteps({}, { quorum: 2 }));
  const [single, double] = compileSteps({}, { quorum: 2 }).policy.rules.map(({ approval }) => approval);
  backtest.add(request, { decision: "block" });
  backtest.add(request, { decision: "require_approval", requirement: single });
  backtest.add(request, { decision: "require_approval", requirement: double });
  expect(backtest.report()).toMatchObject({ looser: 1, tighter: 1, unchanged: 1 });
});
