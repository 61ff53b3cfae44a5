import { expect, test } from "vitest";
import { compileCatalog, schemaErrors } from "./compile-catalog";
import { judge } from "./judge";
import { parseCatalog } from "./parse-catalog";
import { compiled, rule, subject } from "./testing/policies";

const open = compiled([rule("allow", "*")]);
const namespaceWith = (schema) => ({ name: "a", capabilities: [{ name: "b", required_args: [], schema }] });
const verdictWith = (schema, args) => judge(compileCatalog([namespaceWith(schema)]), open, subject("a.b", args));

test("an unevaluable restriction blocks, naming its rule, instead of falling through", () => {
  const policy = compiled([rule("block", "*", { amount: { op: "gt", value: 1000 } }), rule("allow", "*")]);
  const codeFor = (amount) => judge(null, policy, subject("a.b", { amount }));
  expect(codeFor("5000")).toMatchObject({ decision: "block", ruleIndex: 0, reasonCodes: ["rule_matched"] });
  expect(codeFor("5,000")).toMatchObject({ decision: "block", ruleIndex: 0, reasonCodes: ["condition_error"] });
  expect(codeFor(5).decision).toBe("allow");
});

test("agent and context are matched", () => {
  const policy = compiled([
    {
      match: { capability: "*", agent: "support-*", context: { environment: { op: "eq", value: "test" } } },
      effect: "warn",
    },
  ]);
  const decide = (agent, environment) =>
    judge(null, policy, subject("a.b", {}, { agent, context: { environment } })).decision;
  expect([decide("support-1", "test"), decide("sales", "test"), decide("support-1", undefined)]).toEqual([
    "warn",
    "block",
    "block",
  ]);
});

test("a supplied scope is refused at any depth", () => {
  expect(judge(null, open, subject("a.b", { list: [{ ip__scope: "public" }] })).reasonCodes).toEqual([
    "invalid_arguments",
  ]);
});

test.each([
  [
    { properties: { a: { properties: { b: { type: "number" } } } } },
    { a: { b: "secret" } },
    'The argument "a.b" must be number.',
  ],
  [{ required: ["toString"] }, {}, 'The required argument "toString" is missing.'],
  [{ additionalProperties: false }, { a: "secret" }, 'The argument "a" is not one that this capability takes.'],
  [{ properties: { a: { format: "ipv4" } } }, { a: "secret" }, 'The argument "a" must match format "ipv4".'],
  [
    { properties: { a: { pattern: "a" }, b: { pattern: "^(a+)+$" } } },
    { a: "ba", b: `${"a".repeat(99)}!` },
    'The argument "b" must match pattern "^(a+)+$".',
  ],
  [
    { properties: { a: { uniqueItems: true } } },
    {
      a: [
        { b: 1, c: 2 },
        { c: 2, b: 1 },
      ],
    },
    'The argument "a" must not repeat an item.',
  ],
  [
    { $schema: "http://json-schema.org/draft-07/schema#", properties: { a: { items: [{ type: "number" }] } } },
    { a: ["secret"] },
    'The argument "a.0" must be number.',
  ],
])("schema %j", (schema, args, reason) => {
  expect(schemaErrors(namespaceWith(schema))).toEqual([]);
  expect(verdictWith(schema, args)).toMatchObject({ decision: "block", reasonCodes: ["invalid_arguments"], reason });
});

test("checking changes no argument", () => {
  const args = {};
  expect(verdictWith({ properties: { a: { default: 1 } } }, args).decision).toBe("allow");
  expect(args).toEqual({});
});

test.each([
  { $ref: "other.json" },
  { type: "text" },
  { $async: true },
  { properties: { a: { pattern: "(?=a)" } } },
  { $schema: "draft-04" },
])("the unusable schema %j is named, and blocks", (schema) => {
  expect(schemaErrors(namespaceWith(schema))).toEqual([expect.stringContaining("a.b")]);
  expect(verdictWith(schema, {}).decision).toBe("block");
});

test.each([
  ["agent: a.b\ncapabilities: []", "cannot hold a dot"],
  ["agent: a\ncapabilities: [{ name: b }, { name: b }]", "used twice"],
  [`agent: a\ncapabilities: [{ name: ${"b".repeat(199)} }]`, "longer than 200"],
  ["agent: a\ncapabilities: [{ name: b, required: [c] }]", "Unknown field"],
])("catalog refusal %#", (text, cause) => {
  expect(parseCatalog(text).errors[0].message).toContain(cause);
});

test("a closed schema accepts a hook's path readings only for a host's own tool", () => {
  const schema = { type: "object", properties: { file_path: { type: "string" } }, additionalProperties: false };
  const capabilities = ["Read", "mcp__files__read"].map((name) => ({ name, required_args: [], schema }));
  const catalog = compileCatalog([{ name: "claude-code", capabilities }]);
  const args = { file_path: "/a", countersign_paths: { readings: [{ file_path: "/b" }], links: { "/a": "/b" } } };
  const getDecision = ({ name }) => judge(catalog, open, subject(`claude-code.${name}`, args)).decision;
  expect(capabilities.map(getDecision)).toEqual(["allow", "block"]);
});
