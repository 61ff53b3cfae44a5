import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { capabilityNamed, toolName } from "./tool-names";
import { toolSchema } from "./tool-schema";

it("gives every capability a name of its own that providers take", async () => {
  const part = (units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 4 });
  const capability = fc.tuple(part([..."a1_-/"]), part([..."a_-./", "x".repeat(30)])).map((parts) => parts.join("."));
  const property = fc.property(fc.uniqueArray(capability, { minLength: 50 }), (capabilities) => {
    const offered = capabilities.map((each) => ({ capability: each }));
    const names = capabilities.map(toolName);
    for (const name of names) expect(name).toMatch(/^[a-zA-Z][a-zA-Z0-9_-]{0,63}$/);
    expect(names.map((name) => capabilityNamed(name, offered))).toEqual(capabilities);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

it("shows a schema that takes tokens where the real one wants a format, and keeps the rest", () => {
  const address = { oneOf: ["ipv4", "ipv6"].map((format) => ({ type: "string", format })) };
  const properties = {
    ips: { type: "array", items: { $ref: "#/$defs/address" } },
    hash: { type: "string", pattern: "^[0-9a-f]+$", minLength: 64, not: { pattern: "^0+$" } },
    format: { enum: ["csv"] },
  };
  const schema = toolSchema({ name: "ban", required_args: ["note"], schema: { properties, $defs: { address } } });
  const accepts = addFormats(new Ajv2020({ strict: false })).compile(schema);
  const good = { ips: ["IP_ADDRESS_1"], hash: "HASH_1", format: "csv", note: "" };
  expect(accepts(good)).toBe(true);
  for (const change of [{ ips: [1] }, { format: "xml" }, { note: undefined }])
    expect(accepts({ ...good, ...change })).toBe(false);
  expect(JSON.stringify(schema)).toContain("format ipv4");
});

const createToolSchema = (schema) => toolSchema({ name: "tool", required_args: [], schema });

it.each([
  [{ type: "array" }, { type: "array", items: {} }],
  [
    { type: ["array", "null"], items: true },
    { type: ["array", "null"], items: {} },
  ],
  [{ anyOf: [{ type: "array" }] }, { anyOf: [{ type: "array", items: {} }] }],
  [
    { type: "array", items: { type: "array" } },
    { type: "array", items: { type: "array", items: {} } },
  ],
  [
    { type: "array", items: [{ type: "number" }] },
    { type: "array", items: {} },
  ],
  [
    { items: [{ type: "number" }], additionalItems: false },
    { items: { anyOf: [{ type: "number" }] }, additionalItems: false },
  ],
])("gives the array %j one schema for its items", (list, expected) => {
  expect(createToolSchema({ properties: { list } }).properties.list).toEqual(expected);
});

it("merges the branches at the top of a schema, and requires only what every alternative does", () => {
  const $defs = {
    base: { properties: { id: { type: "integer" } }, required: ["id"], allOf: [{ $ref: "#/$defs/base" }] },
  };
  const createBranch = (kind, name) => ({
    properties: { kind: { const: kind }, [name]: { type: "string" } },
    required: ["kind", name],
  });
  const oneOf = [createBranch("file", "path"), createBranch("link", "url")];
  expect(createToolSchema({ allOf: [{ $ref: "#/$defs/base" }], oneOf, enum: [{}], $defs })).toEqual({
    type: "object",
    properties: {
      id: { type: "integer" },
      kind: { anyOf: [{ const: "file" }, { const: "link" }] },
      path: { type: "string" },
      url: { type: "string" },
    },
    required: ["id", "kind"],
    $defs,
  });
});

it("keeps a $ref into a merged or renamed keyword resolvable, and follows an escaped one", () => {
  const convert = (schema) => toolSchema({ schema, required_args: [] });
  const branch = { properties: { a: { type: "array" }, b: { $ref: "#/oneOf/0/properties/a" } } };
  expect(convert({ oneOf: [branch] })).toEqual({
    type: "object",
    properties: { a: { type: "array", items: {} }, b: { $ref: "#/$defs/moved_reference_0" } },
    $defs: { moved_reference_0: { type: "array", items: {} } },
  });
  const recursive = convert({ allOf: [{ properties: { child: { $ref: "#/allOf/0" } } }] });
  expect(recursive.$defs).toEqual({ moved_reference_0: { properties: recursive.properties } });
  const escaped = { $ref: "#/$defs/A%20B~1C", $defs: { "A B/C": { properties: { a: { type: "string" } } } } };
  expect(convert(escaped).properties).toEqual({ a: { type: "string" } });
});
