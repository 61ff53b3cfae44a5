import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "@/lib/json/canonical";
import { analyse } from "./analysis/analyse";
import { impactOf } from "./analysis/impact";
import { validate } from "./judge";
import { directionOf } from "./strictness";
import { naiveEvaluate, naiveMatch } from "./testing/naive";
import {
  anyTest,
  catalogOf,
  compiled,
  everySubject,
  exactTest,
  parsed,
  rule,
  rulesWith,
  UNICODE_TEXTS,
  unicodeTest,
} from "./testing/policies";

const check = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 7, numRuns });
const rich = rulesWith(anyTest, { paths: ["x", "x", "y", "x.k"], agents: [undefined, undefined, "bot", "b*"] });
const subjects = everySubject({ agents: ["bot", "bob", "eve"], more: [{ k: "a" }, { k: 2 }, { k: ["a"] }] });
const catalog = catalogOf({ a: ["y"], ab: [], b: [] });
const NEVER = ["shadowed_rule", "redundant_rule", "contradictory_tests"];

function disagreement(rules, candidates = subjects) {
  const policy = compiled(rules);
  return candidates.find((subject) => {
    const { decision, ruleIndex, reasonCodes } = policy.evaluate(subject);
    return [decision, ruleIndex, ...reasonCodes].join() !== naiveEvaluate(policy.policy.rules, subject).join();
  });
}

test("the evaluator equals the naive one", async () => {
  await check(40, rich, (rules) => void expect(disagreement(rules)).toBeUndefined());
});

test("so do long lists, which are looked up by value", async () => {
  const pinned = fc.tuple(
    fc.constantFrom("a", "ab", "1", "2", "3"),
    exactTest,
    fc.constantFrom("allow", "approve", "block"),
  );
  const list = fc.array(
    pinned.map(([value, y, effect]) => rule(effect, "fw.a", { x: { op: "eq", value }, y })),
    { minLength: 7, maxLength: 12 },
  );
  await check(10, list, rich, (rules, rest) => void expect(disagreement([...rules, ...rest])).toBeUndefined());
});

const unicodeSubjects = everySubject({ values: [undefined, "a", "ab", "b", {}, ...UNICODE_TEXTS] });

test("so do rules on text in any Unicode form, looked up by value or not", async () => {
  const listed = fc
    .tuple(fc.constantFrom("a", "b", ...UNICODE_TEXTS), unicodeTest, fc.constantFrom("allow", "approve", "block"))
    .map(([value, y, effect]) => rule(effect, "fw.a", { x: { op: "eq", value }, y }));
  await check(100, fc.array(listed, { maxLength: 9, size: "max" }), rulesWith(unicodeTest), (rules, rest) => {
    expect(disagreement([...rules, ...rest], unicodeSubjects)).toBeUndefined();
  });
});

test("a verdict is never looser than that of any rule that might be the first to match", async () => {
  let approvalCount = 0;
  const candidates = everySubject({ values: [undefined, "a", 1, 3, {}, ["a"]] });
  await check(200, rulesWith(anyTest), (rules) => {
    const policy = compiled(rules);
    for (const subject of candidates) {
      const verdict = policy.evaluate(subject);
      const truths = policy.policy.rules.map((one) => naiveMatch(one, subject));
      const end = truths.includes(true) ? truths.indexOf(true) + 1 : truths.length;
      if (!truths.slice(0, end).includes(null) || verdict.decision === "block") continue;
      approvalCount++;
      const possible = policy.rules.slice(0, end).filter(({ index }) => truths[index] !== false);
      expect([verdict.decision, truths.includes(true)]).toEqual(["require_approval", true]);
      expect(possible.map((one) => directionOf(one.verdict, verdict))).not.toContain("looser");
    }
  });
  expect(approvalCount).toBeGreaterThan(100);
});

test("the stored form is a policy file that means itself", async () => {
  await check(100, rich, (rules) => {
    const stored = canonicalJson(parsed(rules).policy);
    expect(canonicalJson(parsed(stored).policy)).toBe(stored);
  });
});

/** The rules that some request reaches with all of their tests true. Past an unevaluable rule, only approvals count. */
function matchedRules(policy, known, candidates = subjects) {
  const matched = new Set();
  for (const subject of candidates.filter((one) => !validate(known, one))) {
    const { ruleIndex, unevaluable, reasonCodes } = policy.evaluate(subject);
    if (reasonCodes[0] === "lookalike_text") continue;
    if (!unevaluable) matched.add(ruleIndex);
    else {
      const last = policy.findRule(subject, ({ rule }) => rule.effect !== "block");
      if (last?.rule.approval) matched.add(last.index);
    }
  }
  return matched;
}

test("a rule reported as never applying is never matched by brute force", async () => {
  let reported = 0;
  await check(500, rich, fc.constantFrom(null, catalog), (rules, known) => {
    const policy = compiled(rules);
    const matched = matchedRules(policy, known);
    const never = analyse(known, policy).filter(({ code }) => NEVER.includes(code));
    reported += never.length;
    expect(never.filter(({ ruleIndex }) => matched.has(ruleIndex))).toEqual([]);
  });
  expect(reported).toBeGreaterThan(100);
});

test("nor is one whose tests differ in Unicode form", async () => {
  await check(300, rulesWith(unicodeTest), (rules) => {
    const policy = compiled(rules);
    const matched = matchedRules(policy, null, unicodeSubjects);
    const never = analyse(null, policy).filter(({ code }) => NEVER.includes(code));
    expect(never.filter(({ ruleIndex }) => matched.has(ruleIndex))).toEqual([]);
  });
});

test("with exact tests and a catalog, every rule that brute force never matches is reported", async () => {
  await check(200, rulesWith(exactTest), (rules) => {
    const policy = compiled(rules);
    const matched = matchedRules(policy, catalog);
    const never = analyse(catalog, policy).filter(({ code }) => NEVER.includes(code));
    expect(never.map(({ ruleIndex }) => ruleIndex)).toEqual(
      [...rules.keys()].filter((index) => !rules[index].disabled && !matched.has(index)),
    );
  });
});

test("a comparison that calls itself complete lists every change that brute force finds", async () => {
  const valid = everySubject().filter((subject) => !validate(catalog, subject));
  await check(150, rulesWith(exactTest, { most: 3 }), rulesWith(exactTest, { most: 3 }), (shared, more) => {
    const [before, after] = [
      compiled([...shared, ...more.slice(0, 1)]),
      compiled([...more, ...shared.slice(1).reverse()]),
    ];
    const { shifts, complete } = impactOf(catalog, before, after);
    const key = (subject) => {
      const [was, is] = [before.evaluate(subject), after.evaluate(subject)];
      return directionOf(was, is)
        ? [[subject.capability, was.ruleIndex, is.ruleIndex, directionOf(was, is)].join()]
        : [];
    };
    expect(complete).toBe(true);
    expect(new Set(shifts.flatMap(({ example }) => key(example)))).toEqual(new Set(valid.flatMap(key)));
  });
});

test("a long list of ranges decides as its rules do one by one", async () => {
  const range = fc.tuple(fc.nat(255), fc.integer({ min: 25, max: 32 })).map(([host, bits]) => `10.0.0.${host}/${bits}`);
  const ranges = fc.array(range, { minLength: 8, maxLength: 30 });
  await check(60, fc.constantFrom("cidr_in", "cidr_overlaps"), ranges, ranges, (op, listed, given) => {
    const rules = listed.map((one) => rule("allow", "fw.a", { x: { op, value: [one] } }));
    const [whole, singly] = [compiled(rules), rules.map((one) => compiled([one]))];
    for (const x of [...given, "no address", null]) {
      const subject = { agent: "bot", capability: "fw.a", args: { x } };
      expect(whole.evaluate(subject).ruleIndex ?? -1).toBe(singly.findIndex((one) => one.evaluate(subject).rule));
    }
  });
});
