import { expect, test } from "vitest";
import { compiled, rule, subject } from "./testing/policies";
import { findInvisibleCharacter } from "./unicode";

const [COMPOSED, DECOMPOSED] = ["Caf\u00e9", "Cafe\u0301"];
const TEXT_TESTS = {
  eq: (value) => ({ op: "eq", value }),
  in: (value) => ({ op: "in", value: ["other", value] }),
  glob: (value) => ({ op: "glob", value: `${value}*` }),
  regex: (value) => ({ op: "regex", value: `(?i)${value}` }),
  "inverted ne": (value) => ({ op: "ne", value, not: true }),
  "inverted nin": (value) => ({ op: "nin", value: [value], not: true }),
};

/** Returns true, false or, for unevaluable, null. */
function getTruth(condition, name) {
  const { reasonCodes } = compiled([rule("allow", "*", { name: condition })]).evaluate(subject("a.b", { name }));
  return { rule_matched: true, no_matching_rule: false, condition_error: null }[reasonCodes[0]];
}

test.each(Object.entries(TEXT_TESTS))("%s matches whichever side has which Unicode form", (_, createTest) => {
  for (const value of [COMPOSED, DECOMPOSED]) {
    const truths = [COMPOSED, DECOMPOSED, "Cafe", "Caf\u00e8"].map((name) => getTruth(createTest(value), name));
    expect(truths).toEqual([true, true, false, false]);
  }
});

test.each(Object.entries(TEXT_TESTS))("%s is unevaluable on a look-alike argument", (_, createTest) => {
  const names = [..."\u00a0\u202f\u2009\u3000\u2800"].map((space) => `Acme${space}Ltd`);
  names.push("Acme \u00a0Ltd", "\u00a0Acme Ltd", "\ufeffAcme Ltd", "Ac\u200bme Ltd", "Ac\u00adme Ltd");
  expect(names.map((name) => getTruth(createTest("Acme Ltd"), name))).toEqual(names.map(() => null));
  expect(getTruth(createTest("Acme Ltd"), "Other\u00a0Ltd")).toBe(false);
});

test("a block whose value has a no-break space blocks the plain spelling, and says why", () => {
  const policy = compiled([rule("block", "*", { name: { op: "eq", value: "Acme\u00a0Ltd" } }), rule("allow", "*")]);
  const evaluate = (name) => policy.evaluate(subject("a.b", { name }));
  expect(["Acme\u00a0Ltd", "Acme Ltd", "Acme"].map((name) => evaluate(name).decision)).toEqual([
    "block",
    "block",
    "allow",
  ]);
  expect(evaluate("Acme Ltd").reason).toContain("differs from the rule's value only in a special space");
});

test.each([
  // NFC maps the Kelvin sign to K.
  [{ op: "eq", value: "KEY" }, "\u212aEY", null],
  [{ op: "regex", value: "[A-Z]+" }, "\u212aEY", null],
  [{ op: "eq", value: "m2" }, "m\u00b2", false],
  // NFC merges these two characters into one, which is not "<".
  [{ op: "glob", value: "*<*" }, "<\u0338script", null],
  [{ op: "glob", value: "Cafe*" }, DECOMPOSED, null],
  [{ op: "regex", value: "[^\u00e9]*" }, DECOMPOSED, null],
  [{ op: "glob", value: "Caf?" }, DECOMPOSED, true],
  [{ op: "glob", value: "*\u200b*" }, "plain text", false],
  [{ op: "glob", value: "*\u200b*" }, "hidden\u200btext", true],
  [{ op: "regex", value: "\\s\u0301" }, " \u0301", true],
])("%j on %j is %s", (condition, name, expected) => {
  expect(getTruth(condition, name)).toBe(expected);
});

test.each([
  ["warn", { op: "regex", value: "[\\x00-\\x7f]*", not: true }, "allow", "Bonjour\u00a0!", "warn"],
  ["allow", { op: "regex", value: ".{0,4}" }, "warn", "\u{1f468}\u200d\u{1f469}\u200d\u{1f467}", "warn"],
  ["allow", { op: "in", value: ["a b"], each: "all" }, "allow", ["a b", "a\u00a0b"], "warn"],
  ["allow", { op: "in", value: ["a b"], each: "all" }, "allow", [{}, "a\u00a0b"], "block"],
  [
    "allow",
    [
      { op: "eq", value: "1 000" },
      { op: "lt", value: 5 },
    ],
    "allow",
    "1\u202f000",
    "block",
  ],
  ["allow", { op: "ne", value: "a b" }, "block", "a\u00a0b", "block"],
  ["allow", { op: "eq", value: "a b" }, "require_approval", "a\u00a0b", "require_approval"],
])("%s on %j, else %s: the look-alike %j gets %s", (effect, condition, fallback, name, expected) => {
  const policy = compiled([rule(effect, "*", { name: condition }), rule(fallback, "*")]);
  expect(policy.evaluate(subject("a.b", { name })).decision).toBe(expected);
});

test("keycap and flag emoji hold no invisible character", () => {
  const texts = ["1\ufe0f\u20e3", "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}", "1\ufe0f"];
  expect(texts.map(findInvisibleCharacter)).toEqual([undefined, undefined, "an invisible character (U+FE0F)"]);
});

test("a megabyte of combining marks takes linear time, however many rules test it", () => {
  const rules = Array.from({ length: 500 }, (_, index) =>
    rule("block", "*", { [index % 2 ? "a" : "b"]: { op: "eq", value: `name ${index}` } }),
  );
  const marks = "\u0301\u0316".repeat(125_000);
  const policy = compiled([...rules, rule("allow", "*")]);
  const start = process.threadCpuUsage();
  expect(policy.evaluate(subject("a.b", { a: `a${marks}`, b: `b${marks}` })).decision).toBe("allow");
  expect(process.threadCpuUsage(start).user).toBeLessThan(1_000_000);
});
