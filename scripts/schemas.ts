// Writes the JSON Schemas of decision records, log entries and policy files. Usage: npm run schemas
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { entrySchemaPath, jsonSchemaFiles } from "@/lib/evidence/json-schemas";
import { policySchemaFiles } from "@/lib/policy/json-schema";

const root = join(import.meta.dirname, "../schemas");

// A type that was renamed or removed must not leave its file behind.
rmSync(join(root, dirname(entrySchemaPath("decision"))), { recursive: true, force: true });
for (const [path, text] of [...jsonSchemaFiles(), ...policySchemaFiles()]) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
