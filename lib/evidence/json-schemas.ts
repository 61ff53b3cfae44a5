// The published JSON Schemas, derived from the definitions that validate at run time.
import { z } from "zod";
import { ENTRY_VERSION, entrySchema } from "./entries";
import { publishedRecordSchema } from "./record";

export const RECORD_SCHEMA_PATH = "ai-agent-policy-decision/v1/schema.json";

export function entrySchemaPath(type: string): string {
  return `entries/v${ENTRY_VERSION}/${type}.json`;
}

function fileOf(schema: z.ZodType, title: string): string {
  const { $schema, ...rest } = z.toJSONSchema(schema, { target: "draft-2020-12" });
  return `${JSON.stringify({ $schema, title, ...rest }, null, 2)}\n`;
}

/** Each file's text by its path under `schemas/`. */
export function jsonSchemaFiles(): Map<string, string> {
  const files = new Map([[RECORD_SCHEMA_PATH, fileOf(publishedRecordSchema, "AI agent policy decision record")]]);
  for (const option of entrySchema.options) {
    const type = option.shape.type.value;
    files.set(entrySchemaPath(type), fileOf(option, `Countersign log entry: ${type}`));
  }
  return files;
}
