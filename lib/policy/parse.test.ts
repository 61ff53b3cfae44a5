import { expect, test } from "vitest";
import { digestOfJson } from "@/lib/json/canonical";
import { MAX_FILE_CHARACTERS } from "./limits";
import { parsePolicy } from "./parse";
import { parseCatalog } from "./parse-catalog";
import { parsed } from "./testing/policies";

const withTest = (test) => `- match: { capability: a.b, args: { x: ${test} } }\n  effect: block\n`;
const withBlockTest = (lines) => `- effect: block\n  match:\n    capability: a.b\n    args:\n      x:${lines}\n`;
const clean =
  "rules:\n  - match:\n      capability: a.*\n      args: { n: { op: gt, value: 5 } }\n    effect: require_approval\n";

test("the normal form, which is stored for good, stays as it is", () => {
  expect(parsed(clean).policy.rules).toEqual([
    {
      id: `rule-${digestOfJson([{ capability: "a.*", args: { n: [{ op: "gt", value: "5" }] } }, "require_approval"]).slice(-12)}`,
      match: { capability: "a.*", args: { n: [{ op: "gt", value: "5" }] } },
      effect: "require_approval",
      approval: { ttl: 300, use_within: 300, quorum: 1, groups: [], each_group: false },
    },
  ]);
});

test.each([
  `\uFEFF# note\r\n${clean.replaceAll("\n", "\r\n")}`,
  `---\n${clean.replace("rules:\n", "")}`,
  '{\n\t"rules": [{"effect": "approve", "match": {"args": {"n": [{"value": 5.0, "op": "gt"}]}, "capability": "a.*"}}]}',
  "x-base: &base { effect: approve, approval: { ttl: 300, step_up: false, allow_requester: false } }\nrules:\n- <<: *base\n  match: { capability: a.*, agent: '*', args: { n: { op: gt, value: '5', not: false } } }",
])("another spelling gives the same digest: %j", (text) => {
  expect(digestOfJson(parsed(text).policy)).toBe(digestOfJson(parsed(clean).policy));
});

test("values are texts, and twins get different ids", () => {
  const { rules } = parsed(withTest('{ op: in, value: [no, 22, "022"] }').repeat(2)).policy;
  expect(rules[0].match.args.x[0].value).toEqual(["no", "22", "022"]);
  expect(rules[1].id).toBe(`${rules[0].id}-2`);
});

test("every error is given at once, with its line", () => {
  const text = [
    withTest("{ op: ne, value: [a] }"),
    withTest("{ op: in, value: a }"),
    "- match: { capability: a.b }\n  efect: allow\n",
    "- match: { capability: a.b }\n  effect: alow\n",
    "- match: { capability: a.b }\n  effect: block\n  effect: allow\n",
    "- match:\n    capability: a.b\n  args: { x: { op: present } }\n  effect: allow\n",
    "- match: { capability: a.b }\n   effect: allow\n",
  ].join("");
  const { errors } = parsePolicy(text);
  expect(errors.slice(0, 6).map(({ line, message }) => `${line} ${message}`)).toEqual([
    '1 "value" for "ne" must be a single value, not a list.',
    '3 "value" for "in" must be a list, not "a".',
    '6 Unknown field "efect". Did you mean "effect"?',
    expect.stringMatching(/^8 "effect" must be .* Did you mean "allow"\?$/),
    '11 "effect" appears twice. Keep one.',
    expect.stringMatching(/^14 Unknown field "args".*indentation/),
  ]);
  expect(errors.slice(6).map(({ line }) => line)).toContain(17);
});

test("curly quotes are text in a reason, and inside straight ones", () => {
  const [rule] = parsed(`${withTest('{ op: eq, value: "“a”" }')}  reason: “Never”, they said.`).policy.rules;
  expect([rule.match.args.x[0].value, rule.reason]).toEqual(["“a”", "“Never”, they said."]);
});

test.each([
  ["```yaml\n" + clean + "```", ["Markdown fence", "Markdown fence"]],
  [clean.replace("    effect", "\teffect"), ["with a tab"]],
  ['// note\n{\n"rules": []\n}', ["Comments start"]],
  ["agent: fw\ncapabilities: [{ name: ban }]", ["a catalog, not a policy"]],
])("a slip is named without the errors that follow from it: %j", (text, causes) => {
  expect(parsePolicy(text).errors.map(({ message }) => message)).toEqual(
    causes.map((cause) => expect.stringContaining(cause)),
  );
});

test.each([
  ["eq", "Team # the first one", "Team"],
  ["eq", '"Team" #1', "Team"],
  ["eq", "Team#1", "Team#1"],
  ["eq", "22 #ssh", "22"],
  ["cidr_in", "\n          - 10.0.0.0/8 #office", ["10.0.0.0/8"]],
])("%s with the value %j has no ambiguous comment", (op, written, expected) => {
  const [rule] = parsed(withBlockTest(`\n        op: ${op}\n        value: ${written}`)).policy.rules;
  expect(rule.match.args.x[0].value).toEqual(expected);
});

test("a policy is not taken for a broken catalog", () => {
  expect(parseCatalog(clean).errors).toMatchObject([{ message: expect.stringContaining("a policy, not a catalog") }]);
});

const bomb = [..."abcdefghi"].map((name, at) => `x-${name}: &n${at + 1} [${`*n${at},`.repeat(10)}]`).join("\n");

test.each([
  [withTest("{ op: eq, value: 1.10 }"), "quote this"],
  [withTest("{ op: eq, value: 022 }"), "quote this"],
  [withTest("{ op: eq, value: 9007199254740993 }"), "quote this"],
  [withTest("{ op: eq, value: “wan” }"), "curly quotes"],
  [withTest("{ op: glob, value: ‘*.env’ }"), "curly quotes"],
  [withTest("{ op: in, value: [a, „b“] }"), "curly quotes"],
  [withBlockTest("\n        op: eq\n        value: Team #1"), 'only "Team". Put it in quotes: "Team #1"'],
  [withBlockTest("\n        op: glob\n        value: Team* # 1"), 'only "Team*"'],
  [withBlockTest("\n        op: in\n        value:\n          - a\n          - Room #4b"), 'only "Room"'],
  [withBlockTest("\n        op: eq\n        value: #general"), 'Quote one that starts with "#"'],
  [`rules: []\ntests: [{ capability: a.b, arguments: {}, expect: allow }]`, 'Unknown field "arguments"'],
  [withTest("{ op: eq, value: Team #1 }"), '"#" starts a comment'],
  [withTest("{ op: eq, value: null }"), "needs a value"],
  [withTest("{ op: gt, value: 1_000 }"), "plain number"],
  [withTest("{ op: regex, value: '(?=a)' }"), "RE2"],
  [withTest("{ op: cidr_in, value: [010.0.0.0/8] }"), "address or range"],
  [withTest("{ op: host_in, value: ['https://example.com'] }"), "host alone"],
  [withTest("{ op: present, not: true }"), "cannot be inverted"],
  [withTest("{ op: in, value: [privat] }").replace("x:", "x__scope:"), "a scope is loopback"],
  [withTest("[]"), "at least one"],
  [`${clean}    approval: { ttl: 60, escalate: { after: 60, to: leads } }`, "ends the request after 60"],
  [`${clean}    approval: { ttl: 604801 }`, "604800"],
  [`${withTest("{ op: present }")}  approval: { quorum: 2 }`, "only applies to require_approval"],
  ["- { id: a, match: { capability: a }, effect: allow }\n".repeat(2), "used twice"],
  ["- { match: { capability: a, context: { env: { op: present } } }, effect: allow }", "The context holds"],
  ["- match:\n    capability: *\n  effect: allow", "quote it"],
  ["- match:\n    capability: *.read\n  effect: allow", "quote it"],
  [`${clean}---\n${clean}`, "second YAML document"],
  [clean.replace("effect: ", "effect:\u00a0"), "no-break space"],
  [`# \0\n${clean}`, "NUL"],
  ["# nothing", "empty"],
  [`x-0: &n0 text\n${bomb}\nrules: []`, "Aliases add more"],
  ["[".repeat(100) + "]".repeat(100), "deeper than 64"],
  [`[${"1,".repeat(50_001)}]`, "more than 50,000"],
  [" ".repeat(MAX_FILE_CHARACTERS + 1), "longer than"],
])("refusal %#", (text, cause) => {
  expect(
    parsePolicy(text)
      .errors?.map(({ message }) => message)
      .join("\n"),
  ).toContain(cause);
});
