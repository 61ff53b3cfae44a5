import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { policySchemaFiles } from "./json-schema";

test.each(policySchemaFiles())("schemas/%s is what `npm run schemas` writes", (path, text) => {
  expect(readFileSync(`schemas/${path}`, "utf8")).toBe(text);
});
