import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { indexCatalog } from "../catalog";
import { checkPolicy } from "../check";
import { compileCatalog, schemaErrors } from "../compile-catalog";
import { POLICY_SCHEMAS } from "../json-schema";
import { parseCatalog } from "../parse-catalog";
import { parsed } from "../testing/policies";
import { STARTERS } from ".";

const fits = (name, text) =>
  new Ajv2020({ strict: false }).validate(POLICY_SCHEMAS[name], parse(text, { merge: true }));

describe.each(STARTERS)("$id", ({ catalog, policy }) => {
  const { namespace } = parseCatalog(catalog);

  test.each([compileCatalog, indexCatalog])("passes its own tests, with nothing to warn of", (prepare) => {
    const { obstacles, findings, tests } = checkPolicy(prepare([namespace]), parsed(policy));
    expect([
      ...schemaErrors(namespace),
      ...obstacles,
      ...findings.filter(({ severity }) => severity !== "info"),
    ]).toEqual([]);
    expect(tests.length).toBeGreaterThan(3);
  });

  test("fits the editors' schemas, which catch slips", () => {
    expect([fits("catalog.schema.json", catalog), fits("policy.schema.json", policy)]).toEqual([true, true]);
    expect(fits("policy.schema.json", policy.replace("effect:", "efect:"))).toBe(false);
    expect(fits("policy.schema.json", policy.replace(/op: \w+/, "op: present"))).toBe(false);
  });
});
