import { expect, test } from "vitest";
import { z } from "zod";
import { compileCatalog, schemaErrors } from "../compile-catalog";
import { capabilityOf } from "../offered";
import { compileSchema } from "./compile";
import { findSchemaIssues } from "./issues";
import { sortSchemaSets } from "./sort";

const DRAFT_04 = "http://json-schema.org/draft-04/schema#";
const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
const LOOKAHEAD = { pattern: "a(?!b)" };
const createNamespace = (schema) => ({ name: "a", capabilities: [{ name: "b", required_args: [], schema }] });

function expectResults(validate, valid, invalid) {
  expect(valid.filter((value) => validate(value))).toEqual([]);
  expect(invalid.filter((value) => !validate(value))).toEqual([]);
}

test.each([
  [{ multipleOf: 0.01 }, [19.99, 0.07, -4.35, 1e21, 1234567890123456789n], [19.995, 1e-7]],
  [{ multipleOf: 2 }, [1234567890123456788n], [1234567890123456789n, 2.5]],
  [{ type: "integer", maximum: 2 ** 53 }, [2 ** 53, -9007199254740993n], [9007199254740993n]],
  [{ uniqueItems: true }, [[1234567890123456789n, 1234567890123456788n]], [[9007199254740993n, 9007199254740993n]]],
  [{ format: "int64" }, [2n ** 63n - 1n, -(2n ** 63n), "text"], [2n ** 63n, 0.5]],
  [{ format: "uint8" }, [0, 255], [-1, 256]],
  [
    { format: "email" },
    ["root@localhost", '"a b@c"@example.com', "a@[192.0.2.1]", "a@[IPv6:2001:db8::1]", "a+b@example.com"],
    ["no address", "a@", "@b", "a..b@c", "a@b c", "a@[999.0.0.1]", "a@b@c", "é@example.com", "a@b\n"],
  ],
  [{ format: "regex" }, ["a+", "(?i)a", "(?P<name>a)(?P=name)"], ["(a", "(?i)[a"]],
  [{ properties: { "props0 = {}": { type: "string" } } }, [{ "props0 = {}": "a" }], [{ "props0 = {}": 1 }]],
  [{ format: "idn-email" }, ["é@bücher.example"], ["é@b/c"]],
  [
    { format: "uri" },
    ["magnet:?xt=urn:btih:1", "about:", "file:///a", "http://u:p@[::1]:80/a?b=/?#c", "urn:a:b"],
    ["/relative", "http://a b", "http://[zz]/", "http://a:x/", "a:%zz", "1a:b", "a:#b#c", "http://a/é"],
  ],
  [{ format: "iri-reference" }, ["../é?a", ""], ["\\a", ":a"]],
  [{ format: "uri-template" }, ["/a/{b.c}{?d,e*}"], ["/a/{b"]],
  [
    { $schema: DRAFT_07, dependentRequired: { amount: ["currency"] } },
    [{ amount: 5, currency: "EUR" }],
    [{ amount: 5 }],
  ],
  [{ $schema: DRAFT_04, maximum: 10, exclusiveMaximum: true }, [9], [10]],
  [{ type: "string", nullable: true }, [null, ""], [1]],
  [
    { properties: { tag: { $dynamicRef: "#t" } }, $defs: { t: { $dynamicAnchor: "t", type: "string" } } },
    [{ tag: "a" }],
    [{ tag: 1 }],
  ],
  [{ items: { contains: { type: "string" } } }, [[["a"]]], [[["a"], []]]],
  [{ prefixItems: [true, false], contains: false }, ["text"], [[], [1]]],
  [{ anyOf: [{ not: true, patternProperties: { a: true } }, { type: "number" }] }, [1], [{}]],
  [{ $recursiveAnchor: true, type: "array", items: { $recursiveRef: "#" } }, [[[]]], [[[1]]]],
  [
    { anyOf: [{ properties: { a: true } }, { required: ["b"] }], unevaluatedProperties: false },
    [{ a: 1 }],
    [{ constructor: 1 }],
  ],
])("%j", (schema, valid, invalid) => {
  expect(findSchemaIssues(schema)).toEqual([]);
  expectResults(compileSchema(schema), valid, invalid);
});

test.each(["draft-04", "draft-07", "draft-2020-12", "openapi-3.0"])(
  "a schema generated for %s is applied whole",
  (target) => {
    const node = z.object({
      email: z.email().nullable(),
      amount: z.number().positive().multipleOf(0.01),
      kind: z.discriminatedUnion("type", [z.object({ type: z.literal("a") }), z.object({ type: z.literal("b") })]),
      pair: z.tuple([z.int(), z.url()]).optional(),
      get children() {
        return z.array(node).optional();
      },
    });
    const schema = z.toJSONSchema(node, { target });
    const value = { email: null, amount: 19.99, kind: { type: "b" }, pair: [1, "https://example.com"] };
    expect(findSchemaIssues(schema)).toEqual([]);
    expectResults(
      compileSchema(schema),
      [{ ...value, children: [value] }],
      [{ ...value, children: [{ ...value, amount: 0 }] }],
    );
  },
);

test.each([
  [
    { properties: { n: { maximun: 100 } } },
    '/properties/n/maximun is not a JSON Schema keyword. Did you mean "maximum"?',
  ],
  [
    { properties: { n: { format: "emial" } } },
    '/properties/n/format names the unknown format "emial". Did you mean "email"?',
  ],
  [{ n: { type: "number" } }, "/n is not a JSON Schema keyword."],
  [{ id: { type: "number" } }, "/id must be a string."],
  [{ $defs: { unused: { maximum: "100" } } }, "/$defs/unused/maximum must be a number."],
])("an import refuses %j, and a stored catalog that has it still works", (schema, cause) => {
  const namespace = createNamespace({ ...schema, required: ["n"] });
  expect(schemaErrors(namespace)).toEqual([`The schema of a.b cannot be used: ${cause}`]);
  expectResults(compileCatalog([namespace]).get("a.b").check, [{ n: "text" }], [{}]);
});

test.each([
  [{ properties: { n: "number" } }, "/properties/n must be a schema"],
  [{ properties: { n: { required: true } } }, "/properties/n/required is malformed"],
  [
    { contains: { type: "string" }, unevaluatedItems: false },
    "/unevaluatedItems is not supported together with contains",
  ],
  [{ properties: { n: { enum: [2 ** 60] } } }, "/properties/n/enum has a 64-bit integer beyond 2^53"],
  [{ $ref: "#/$defs/%ff" }, "/$ref"],
])("an import refuses %j", (schema, cause) => {
  expect(schemaErrors(createNamespace(schema))).toEqual([expect.stringContaining(cause)]);
});

test("unchecked cannot list a keyword that can be applied", () => {
  const namespace = createNamespace({ required: ["n"] });
  namespace.capabilities[0].unchecked = ["/required"];
  expect(schemaErrors(namespace)).toEqual([expect.stringContaining('unchecked lists "/required"')]);
});

test("a long URI is checked in linear time", () => {
  const filler = "a".repeat(2_000_000);
  const invalid = [`${filler} `, `a://${filler} `, `a://[${filler}`, `a:${filler}%`, `a:${filler}${filler}`];
  expectResults(compileSchema({ format: "uri" }), [`data:image/png;base64,${filler}`], invalid);
});

test("a stored draft-07 schema still applies the keywords beside $ref", () => {
  const schema = { $schema: DRAFT_07, items: { $ref: "#/definitions/n", maximum: 1 }, definitions: { n: {} } };
  expectResults(compileSchema(schema), [[1]], [[2]]);
});

test.each([
  [{ not: { type: "string", ...LOOKAHEAD } }, ["ab", 1], []],
  [{ oneOf: [LOOKAHEAD, { const: "ab" }], maxLength: 2 }, ["ab"], ["abc"]],
  [{ if: LOOKAHEAD, then: { maxLength: 1 }, else: { maxLength: 2 } }, ["ab"], []],
  [{ contains: LOOKAHEAD, maxContains: 1 }, [["a", "ab"]], [[]]],
  [{ patternProperties: { "a(?!b)": {} }, additionalProperties: false, required: ["a"] }, [{ a: 1 }], [{}]],
  [{ allOf: [{ $ref: "other.json" }], unevaluatedProperties: false }, [{ a: 1 }], []],
])("an unchecked keyword in %j refuses nothing that the schema permits", (schema, valid, invalid) => {
  expectResults(compileSchema(schema, capabilityOf({ name: "b", schema }).unchecked), valid, invalid);
});

test("references that recurse without end or multiply block the request", () => {
  const doubling = Array.from({ length: 60 }, (_, index) => ({
    allOf: Array(2).fill({ $ref: `#/$defs/${index + 1}` }),
  }));
  for (const schema of [{ $ref: "#" }, { $ref: "#/$defs/0", $defs: { ...doubling, 60: {} } }]) {
    expect(
      compileCatalog([createNamespace(schema)])
        .get("a.b")
        .check({}),
    ).toContain("could not be checked");
  }
});

test("sorting leaves data and tuples in their order", () => {
  const ordered = { const: { enum: [2, 1] }, default: [2, 1], prefixItems: [{ const: 2 }, { const: 1 }] };
  expect(sortSchemaSets({ ...ordered, properties: { enum: { enum: [[2, 1], "a"], required: ["b", "a"] } } })).toEqual({
    ...ordered,
    properties: { enum: { enum: ["a", [2, 1]], required: ["a", "b"] } },
  });
});
