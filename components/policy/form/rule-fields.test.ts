import { describe, expect, it } from "vitest";
import { parsePolicy } from "@/lib/policy/parse";
import { STARTERS } from "@/lib/policy/starters";
import { conditionFields, fieldsOf, readFields } from "./rule-fields";
import { findLineSlip } from "./value-line";

const EVERY_FIELD = `
- id: all
  match:
    capability: "a.*"
    agent: "bot-?"
    args:
      __proto__: [{ op: in, value: ["022", " x", ""], each: any, not: true, or_absent: false }, { op: present }]
      ip__scope: { op: eq, value: public, or_absent: true }
    context: { environment: { op: regex, value: 'prod\\d' } }
  effect: require_approval
  approval: { ttl: 60, use_within: 30, quorum: 2, groups: [a, b], each_group: true, step_up: true, allow_requester: true, escalate: { after: 20, to: c } }
  reason: Because.
  reason_code: because
  disabled: true
`;

it.each([{ id: "every field", policy: EVERY_FIELD }, ...STARTERS])(
  "the form changes no rule by itself: $id",
  ({ policy }) => {
    const parsed = parsePolicy(policy);
    if (!parsed.ok) throw new Error(parsed.errors[0]?.message);
    expect(parsed.policy.rules.map((rule) => readFields(fieldsOf(rule)).rule)).toEqual(parsed.policy.rules);
  },
);

it("gives all of a form's faults at once", () => {
  const fields = fieldsOf({ match: { capability: "a b" }, effect: "require_approval" });
  expect(readFields({ ...fields, quorum: "two" }).faults).toEqual([
    expect.stringContaining("capability"),
    expect.stringContaining("quorum"),
  ]);
});

describe.each(["eq", "in"])("a value for %s", (op) => {
  const fields = fieldsOf({ match: { capability: "a.b" }, effect: "block" });
  const read = (condition) => readFields({ ...fields, conditions: [condition] });
  const typed = (line) => read({ ...conditionFields(0, "args", "env", { op }), values: [line] });
  const asGiven = (value) => ({ op, value: op === "in" ? [value] : value });

  it.each(["production ", '"production"', ' "production" '])("is saved bare when typed as %j", (line) => {
    expect(typed(line).rule.match.args.env).toEqual([asGiven("production")]);
  });

  it.each([
    ["“production”", "curly quote"],
    [" ‘production’", "curly quote"],
    ['"production', "not quoted correctly"],
  ])("is refused when typed as %j", (line, fault) => {
    expect(typed(line)).toEqual({ faults: [expect.stringContaining(fault)] });
  });

  it.each(["", " a ", '"a"', "“a”", "a\r\nb", "a,b", "a\\", "22 3389", "'a'", "a*", "a\u00a0b"])(
    "stays %j through the form",
    (value) => {
      expect(read(conditionFields(0, "args", "env", asGiven(value))).rule.match.args.env).toEqual([asGiven(value)]);
    },
  );
});

describe("slips", () => {
  const fields = fieldsOf({ match: { capability: "a.b" }, effect: "block" });
  const readCondition = (op, values, path = "port") =>
    readFields({ ...fields, conditions: [{ ...conditionFields(0, "args", "", { op }), path, values }] });

  it.each([
    ["in", ["22 3389"], "spaces included", ["22", "3389"]],
    ["in", ["80", "22 3389"], "spaces included", ["22", "3389"]],
    ["nin", ["prod or staging"], "spaces included", ["prod", "staging"]],
    ["in", ["[22, 3389]"], "commas included", ["22", "3389"]],
    ["in", ["a@example.com; b@example.com"], "semicolons included", ["a@example.com", "b@example.com"]],
    ["in", ["22\t3389"], "tabs included", ["22", "3389"]],
    ["in", ["- 22"], "list marker", ["22"]],
    ["eq", ["22, 3389"], "commas included", ["22", "3389"]],
    ["ne", ["10.0.0.1 10.0.0.2"], "spaces included", ["10.0.0.1", "10.0.0.2"]],
    ["eq", ["prod|staging"], "vertical bars included", ["prod", "staging"]],
    ["eq", ["Acme\u00a0Ltd"], "no-break space", ["Acme Ltd"]],
    ["glob", ["prod\u200b*"], "invisible character", ["prod*"]],
    ["eq", ["'prod'"], "single quotes", ["prod"]],
    ["eq", ["“prod”"], "curly quote", ["prod"]],
    ["eq", ["*.example.com"], "compared literally", undefined],
    ["glob", ["*.pem, *.key"], "one rule for each pattern", undefined],
    ["eq", [""], "value is empty", undefined],
    ["ne", [" \u00a0"], "value is empty", undefined],
  ])("%s %j is refused: %s", (op, lines, cause, correctedValues) => {
    expect(readCondition(op, lines)).toEqual({ faults: [expect.stringContaining(cause)] });
    const slip = findLineSlip(lines.at(-1), { op, isOnlyValue: lines.length === 1 });
    expect(slip?.correction?.values).toEqual(correctedValues);
  });

  it.each([
    ["eq", ["Acme Ltd"], "Acme Ltd"],
    ["eq", ['""'], ""],
    ["eq", ["*"], "*"],
    ["eq", ["22\u00a0"], "22"],
    ["in", ["Acme Ltd", "Team 1", ""], ["Acme Ltd", "Team 1"]],
    ["in", ['"22 3389"'], ["22 3389"]],
    ["regex", ["a{1,2}|b c"], "a{1,2}|b c"],
  ])("%s %j is saved as meant", (op, lines, value) => {
    expect(readCondition(op, lines).rule.match.args).toEqual({ port: [{ op, value }] });
  });

  it.each(["port ", " port", "port\u00a0", '"port"'])("the argument name %j is saved as port", (path) => {
    expect(Object.keys(readCondition("eq", ["22"], path).rule.match.args)).toEqual(["port"]);
  });

  it("refuses an argument name with an invisible character", () => {
    expect(readCondition("eq", ["22"], "port\u200b").faults[0]).toContain("U+200B");
  });
});
