import { expect, test } from "vitest";
import { indexCatalog } from "./catalog";
import { checkPolicy } from "./check";
import { catalogOf, parsed, rule } from "./testing/policies";

const catalog = catalogOf({ list: [], delete_rule: ["id"], open: ["port"] });
const findingsOf = (rules, known = catalog) =>
  checkPolicy(known, parsed(rules)).findings.filter(({ severity }) => severity !== "info");
const allowAll = rule("allow", "fw.*");

test.each([catalog, null])("a block under a wider allow is shadowed and needs acceptance", (known) => {
  const { status, findings, obstacles } = checkPolicy(known, parsed([allowAll, rule("block", "fw.delete_*")]));
  expect(status).toBe("needs_acceptance");
  expect(findings).toMatchObject([{ code: "broad_allow" }, { code: "shadowed_rule", ruleIndex: 1, related: [0] }]);
  expect(obstacles).toEqual([expect.stringMatching(/^line 1: shadowed_rule/)]);
});

test("a shadow cast by two rules together names both", () => {
  const port = (effect, test) => rule(effect, "fw.open", test && { port: test });
  expect(
    findingsOf([port("allow", { op: "lt", value: 1024 }), port("warn", { op: "gte", value: 1024 }), port("block")]),
  ).toMatchObject([{ code: "shadowed_rule", related: [0, 1] }]);
});

test.each([
  ["cidr_in", ["10.0.0.0/8"], ["10.1.0.0/16"]],
  ["cidr_overlaps", ["10.0.0.0/8"], ["10.1.0.0/16"]],
  ["path_under", ["/srv"], ["/srv/app"]],
  ["host_in", ["*.example.com"], ["a.example.com"]],
  ["command_in", ["git"], ["git push"]],
  ["command_has", ["git"], ["git push"]],
  ["glob", "a*", "ab*c"],
])("%s: the wide test shadows the narrow one, and not the reverse", (op, wide, narrow) => {
  const pair = (first, second) =>
    findingsOf([
      rule("allow", "fw.open", { port: { op, value: first } }),
      rule("block", "fw.open", { port: { op, value: second } }),
    ]);
  expect(pair(wide, narrow)).toMatchObject([{ code: "shadowed_rule" }]);
  expect(pair(narrow, wide)).toEqual([]);
});

test("a restriction on an optional argument is skippable, unless the rule says otherwise", () => {
  const skips = (args, rest = [allowAll], known = catalog) =>
    findingsOf([rule("block", "fw.open", args), ...rest], known).filter(({ code }) => code === "skippable_rule");
  const notLan = { op: "ne", value: "lan" };
  expect(skips({ iface: notLan })).toMatchObject([
    { needsAcceptance: true, example: { capability: "fw.open", args: { port: "x" } } },
  ]);
  expect(skips({ iface: notLan }, [rule("allow", "*")], null)).toHaveLength(1);
  expect(skips({ "port.name": notLan })).toMatchObject([{ example: { args: { port: {} } } }]);
  expect(skips({ iface: { op: "regex", value: "(wan|dmz)\\d+" } })).toHaveLength(1);
  expect(skips({ iface: { ...notLan, or_absent: true } })).toEqual([]);
  expect(skips({ iface: { ...notLan, or_absent: false } })).toEqual([]);
  expect(skips({ port: notLan })).toEqual([]);
  expect(skips({ iface: notLan }, [])).toEqual([]);
  const exceptions = Array.from({ length: 60 }, (_, at) =>
    rule("allow", "fw.open", { iface: { op: "eq", value: "lan" }, port: { op: "eq", value: at } }),
  );
  expect(skips({ iface: notLan }, [...exceptions, allowAll])).toMatchObject([{ related: [61] }]);
});

test.each([
  [{ enum: ["lan", "wan"] }, []],
  [{ $ref: "#/$defs/Iface" }, []],
  [{ anyOf: [{ $ref: "#/$defs/Iface" }, { type: "integer" }] }, []],
  [{ anyOf: [{ $ref: "#/$defs/Iface" }, { type: "null" }] }, ["skippable_rule"]],
  [{ enum: ["lan", null] }, ["skippable_rule"]],
  [{ $ref: "#/properties/iface" }, ["skippable_rule"]],
])("a required argument of %j is skippable only if it may be null", (iface, codes) => {
  const schema = { required: ["iface"], properties: { iface }, $defs: { Iface: { type: "string" } } };
  const known = indexCatalog([{ name: "fw", capabilities: [{ name: "open", required_args: [], schema }] }]);
  const rules = [rule("block", "fw.open", { iface: { op: "ne", value: "lan" } }), rule("allow", "fw.open")];
  expect(findingsOf(rules, known).map(({ code }) => code)).toEqual(codes);
});

test.each([
  [[rule("allow", "fw.lsit")], "dead_glob", "refused"],
  [[rule("allow", "fw.open", { prot: { op: "present" } })], "unknown_argument", "ready"],
  [
    [
      { op: "gt", value: 5 },
      { op: "eq", value: "any" },
    ].map((port) => rule("allow", "fw.open", { port })),
    "shadowed_rule",
    "ready",
  ],
  [[rule("allow", "fw.list"), rule("allow", "fw.l*")], "redundant_rule", "ready"],
  [
    [
      rule("block", "fw.open", {
        port: [
          { op: "gt", value: 9 },
          { op: "lt", value: 1 },
        ],
      }),
    ],
    "contradictory_tests",
    "needs_acceptance",
  ],
])("%j gives %s", (rules, code, status) => {
  expect(checkPolicy(catalog, parsed(rules))).toMatchObject({ status, findings: [{ code }] });
});

test("a broad allow lists what it opens", () => {
  expect(findingsOf([rule("block", "fw.delete_*"), allowAll])).toMatchObject([
    { capabilities: ["fw.list", "fw.open"] },
  ]);
});

test("a failing saved test refuses the policy", () => {
  const file = parsed({ rules: [rule("allow", "fw.list")], tests: [{ capability: "fw.list", expect: "deny" }] });
  expect(checkPolicy(catalog, file)).toMatchObject({
    status: "refused",
    obstacles: [expect.stringContaining("expects block but gets allow")],
  });
});

test.each([
  [{ port: { op: "eq", value: "Acme\u00a0Ltd" } }, "a no-break space (U+00A0)"],
  [{ port: { op: "glob", value: "Acme\u2009*" } }, "a special space (U+2009)"],
  [{ port: { op: "path_under", value: ["/srv/a\u200b"] } }, "an invisible character (U+200B)"],
  [{ port: { op: "regex", value: "\bdrop\b" } }, "an invisible character (U+0008)"],
  [{ port: { op: "regex", value: "drop.*\n" } }, "ends with a line break"],
  [{ "port\u200d": { op: "present" } }, "an invisible character (U+200D)"],
  [{ "pre\u0301nom": { op: "present" } }, "separate combining accent"],
  [{ "port ": { op: "present" } }, "starts or ends with a space"],
])("an invisible character in %j needs acceptance", (args, cause) => {
  expect(findingsOf([rule("block", "fw.open", args)], null)).toMatchObject([
    { code: "invisible_character", needsAcceptance: true, message: expect.stringContaining(cause) },
  ]);
});

test("joiners within a script or an emoji, and an escaped character, are no finding", () => {
  const values = ["\u0645\u06cc\u200c\u0631\u0648\u0645", "\u2764\ufe0f", "Caf\u00e9 Ltd", "a\\x{A0}b"];
  expect(findingsOf(values.map((value) => rule("block", "fw.open", { port: { op: "regex", value } })))).toEqual([]);
});

test("an agent that does not exist is a finding where agents are known", () => {
  const check = (agent, effect, agents) =>
    checkPolicy(catalog, parsed([{ match: { capability: "fw.list", agent }, effect }]), agents);
  expect(check("suport", "block", ["support"])).toMatchObject({
    status: "needs_acceptance",
    findings: [{ code: "unknown_agent", message: expect.stringContaining('Did you mean "support"?') }],
  });
  expect(check("ci-*", "allow", ["support"])).toMatchObject({ status: "ready", findings: [{ code: "unknown_agent" }] });
  expect(check("support", "block", []).status).toBe("ready");
  expect(check("sup*", "block", ["support"]).findings).toEqual([]);
  expect(check("suport", "block", undefined).findings).toEqual([]);
});
