import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compileCatalog, schemaErrors } from "@/lib/policy/compile-catalog";
import { parseCatalog } from "@/lib/policy/parse-catalog";
import { readJsonVector, vectorPath } from "./files";

const REFUSALS = [
  /\$(ref|dynamicRef) refers to "[^"]+", which is not in this schema/,
  /unevaluated\w+ is not supported together with/,
  /\$dynamicRef is supported only if/,
  /names the property "__proto__"/,
  /depends on a keyword that cannot be applied/,
  /\$schema must name draft/,
  /is beside \$ref, where this draft ignores it/,
];
/** The specification lets an application assert formats, as the gate does. These cases test the other mode. */
const FORMAT_ANNOTATION = /is only an annotation by default/;

function importSchema(schema, $schema) {
  // A capability's schema is an object.
  const root = { $schema, ...(typeof schema === "boolean" ? { allOf: [schema] } : schema) };
  const { namespace } = parseCatalog(
    JSON.stringify({ agent: "suite", capabilities: [{ name: "case", schema: root }] }),
  );
  return { errors: schemaErrors(namespace), check: compileCatalog([namespace]).get("suite.case").check };
}

describe.each([
  ["draft7", "http://json-schema.org/draft-07/schema#", { passed: 877, refused: 37, formatAsserted: 0 }],
  ["draft2020-12", "https://json-schema.org/draft/2020-12/schema", { passed: 1141, refused: 127, formatAsserted: 19 }],
])("the JSON Schema Test Suite, %s", (directory, dialect, expectedCounts) => {
  test("each case passes, or its schema is refused at import with the cause", () => {
    const counts = { passed: 0, refused: 0, formatAsserted: 0 };
    for (const file of readdirSync(vectorPath(`json-schema/${directory}`))) {
      for (const group of readJsonVector(`json-schema/${directory}/${file}`)) {
        const label = `${file}: ${group.description}`;
        const { errors, check } = importSchema(group.schema, dialect);
        if (errors.length > 0) {
          for (const error of errors)
            expect
              .soft(
                REFUSALS.some((cause) => cause.test(error)),
                error,
              )
              .toBe(true);
          counts.refused += group.tests.length;
          continue;
        }
        for (const { description, data, valid } of group.tests) {
          const isFormatAsserted = FORMAT_ANNOTATION.test(description);
          const expected = isFormatAsserted
            ? /must match format/
            : valid
              ? /^valid$/
              : /^The (?!.*could not be checked)/s;
          expect.soft(check(data) ?? "valid", `${label}: ${description}`).toMatch(expected);
          counts[isFormatAsserted ? "formatAsserted" : "passed"]++;
        }
      }
    }
    expect(counts).toEqual(expectedCounts);
  }, 60_000);
});
