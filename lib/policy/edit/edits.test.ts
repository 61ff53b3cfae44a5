import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parsePolicy } from "../parse";
import {
  addTest,
  asWritten,
  duplicateRule,
  insertRule,
  moveRule,
  removeItem,
  replaceRule,
  replaceTest,
  toggleRule,
} from "./edits";
import { outlineOf, rulesOf, testsOf, textOf } from "./outline";

const COMMENTED = `# About the file
rules: # in order
  # Reading is safe
  - id: reads
    match:
      capability: fw.list # only this
    effect: allow

  # --- Restrictions ---

  - id: big
    match:
      # large ones
      capability: "pay.*"
      args:
        amount: { op: gt, value: 1.10 }
    effect: deny
    reason: |
      First line.
      # not a comment

  - { match: { capability: fw.ban }, effect: approve } # flow
# The end
`;
const RULES = [
  { id: "a", match: { capability: "a.*", args: { n: { op: "in", value: ["022", 1] } } }, effect: "allow" },
  { match: { capability: "*" }, effect: "block", reason: "no: never" },
];
const SOURCES = {
  COMMENTED,
  "CRLF with a mark": `\uFEFF${COMMENTED.replaceAll("\n", "\r\n").trimEnd()}`,
  JSON: JSON.stringify({ rules: RULES, tests: [{ capability: "a.b", expect: "block" }] }, null, "\t"),
  "bare JSON": JSON.stringify(RULES),
  "bare list":
    "# top\n---\n- match: {capability: a.b}\n  effect: allow\n  reason:\n-\n  match: {capability: a.c}\n  effect: warn\n",
  "flow list":
    "rules: [ # few\n  {match: {capability: a.b}, effect: allow, reason: },\n  {match: {capability: a.c}, effect: warn}\n]\n",
  empty: "rules: [] # none yet\n",
  "full of defaults": `rules:
- match: { capability: a.b, agent: "*", args: { "no": [{ op: present, value: null, not: false }] }, context: {} }
  effect: approve
  approval: { ttl: 300, groups: [] }
  disabled: false
`,
  "empty and bare": "[]",
  indented:
    "  tests:\n  - {capability: a.b, expect: block}\n  rules:\n  - match: {capability: a.b}\n    effect: warn\n...\n",
  anchors: `x-team: &team { quorum: 2 }
rules:
  - &base
    match: &match { capability: &name a.b, args: { n: { op: gt, value: 5 } } }
    effect: require_approval
    approval: *team
  - <<: *base
    id: merged
  - { id: same, match: *match, effect: warn }
tests:
  - { capability: *name, expect: block }
x-after: *match
`,
};

function outline(text) {
  const read = outlineOf(text);
  if (!read.ok) throw new Error(`${JSON.stringify(read.errors)}\n${text}`);
  return read.outline;
}

function parsed(text) {
  const read = parsePolicy(text);
  if (!read.ok) throw new Error(`${JSON.stringify(read.errors)}\n${text}`);
  return read;
}

const awkward = fc.constantFrom(
  "no",
  "1.10",
  "022",
  "22",
  "true",
  "null",
  "*",
  "a: b",
  "# c",
  "x\n- y",
  "a, b]",
  "<<",
  "é\u2028 z",
  "-",
);
const anyRule = fc.record({ text: awkward, effect: fc.constantFrom("allow", "block") }).map(({ text, effect }) => ({
  match: {
    capability: "*",
    args: {
      [text.replace(".", "")]: [{ op: "eq", value: text }],
      ["__proto__"]: [{ op: "in", value: [text, "1"] }, { op: "present" }],
    },
  },
  effect,
  reason: text,
}));
const testOf = (name) => ({
  name,
  subject: { agent: "bot", capability: "a.b", args: { name, deep: [{ n: 1.5 }, null] } },
  expect: "warn",
});

const EDITS = {
  insert: (from, at, _, rule) => insertRule(from, at, rule),
  replace: (from, at, _, rule) => replaceRule(from, at, rule),
  duplicate: duplicateRule,
  toggle: toggleRule,
  move: moveRule,
  remove: (from, at) => removeItem(from, "rules", at),
  addTest: (from, _, __, rule) => addTest(from, testOf(rule.reason)),
  replaceTest: (from, _, __, rule) => (from.tests.items.length > 0 ? replaceTest(from, 0, testOf(rule.reason)) : from),
  removeTest: (from) => removeItem(from, "tests", 0),
};

describe.each(Object.entries(SOURCES))("a file that is %s", (_, source) => {
  it("reads the same from its outline", () => {
    const { policy, tests } = parsed(source);
    expect(parsed(textOf(outline(source)))).toMatchObject({ policy, tests });
    expect(rulesOf(outline(source))).toEqual(policy.rules);
  });

  it("reads as its outline says after any edits", async () => {
    const step = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(9), fc.nat(9), anyRule, fc.boolean());
    const withoutDerivedIds = (one) => one.rules.items.map(asWritten);
    const property = fc.property(fc.array(step, { minLength: 1, maxLength: 6 }), (steps) => {
      let current = outline(source);
      for (const [name, at, to, rule, readAgain] of steps) {
        const count = current.rules.items.length;
        current = count === 0 ? insertRule(current, 0, rule) : EDITS[name](current, at % count, to % count, rule);
        const again = outline(textOf(current));
        expect(withoutDerivedIds(again)).toEqual(withoutDerivedIds(current));
        expect(testsOf(again)).toEqual(testsOf(current));
        if (readAgain) current = again;
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });
});

describe("comments", () => {
  const start = outline(COMMENTED);
  const comments = (text) => text.match(/#.*/g).sort();

  it("come back byte for byte when nothing changes", () => expect(textOf(start)).toBe(COMMENTED));

  it("survive every move, and travel with their rule", () => {
    for (const from of [0, 1, 2])
      for (const to of [0, 1, 2]) expect(comments(textOf(moveRule(start, from, to)))).toEqual(comments(COMMENTED));
    expect(textOf(moveRule(start, 0, 2))).toMatch(/# flow\n+ {2}# Reading is safe\n {2}- id: reads/);
  });

  it("survive a change to the value beside them", () => {
    const text = textOf(replaceRule(start, 0, { id: "reads", match: { capability: "fw.get" }, effect: "allow" }));
    expect(text).toBe(COMMENTED.replace("fw.list", "fw.get"));
  });

  it("and spellings are untouched by disabling and enabling", () => {
    expect(textOf(toggleRule(toggleRule(start, 1), 1))).toBe(COMMENTED);
  });

  it("leave with their rule, while a heading stays", () => {
    expect(textOf(removeItem(start, "rules", 0))).not.toContain("Reading is safe");
    expect(textOf(removeItem(start, "rules", 1))).toContain("--- Restrictions ---");
  });
});

it("keeps anchors until the rule that holds one is edited", () => {
  const start = outline(SOURCES.anchors);
  expect(textOf(toggleRule(start, 2))).toContain("<<: *base");
  const edited = textOf(toggleRule(start, 0));
  expect(edited).toContain("approval: *team");
  expect(parsed(edited).policy.rules.map(({ disabled }) => disabled)).toEqual([true, undefined, undefined]);
});

it("names the cause when the list itself is an alias", () => {
  expect(outlineOf("x-all: &all []\nrules: *all\n")).toMatchObject({
    errors: [{ line: 2, message: expect.stringContaining("alias") }],
  });
});

it("a value that starts with a curly quote is written so that it reads back", () => {
  const match = { capability: "a.b", args: { x: [{ op: "eq", value: "“a”" }] } };
  const text = textOf(insertRule(outlineOf("rules: []").outline, 0, { match, effect: "block" }));
  expect(parsePolicy(text).policy.rules[0].match).toEqual(match);
});
