import { isJsonObject, type Json, member } from "@/lib/json/value";

const PLAIN = /^(?!=\?base64\?)[!-~]([ -~]*[!-~])?$/;

/** The arguments that a tool's schema wants repeated as HTTP headers (`x-mcp-header`). A client on stdio cannot. */
export function paramHeaders(schema: unknown, value: Json | undefined): [string, string][] {
  if (!isJsonObject(schema) || value === undefined || value === null) return [];
  const { properties, "x-mcp-header": name } = schema;
  if (typeof value !== "object") {
    const text = String(value);
    const encoded = PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
    return typeof name === "string" ? [[`Mcp-Param-${name}`, encoded]] : [];
  }
  if (!isJsonObject(properties) || !isJsonObject(value)) return [];
  return Object.entries(properties).flatMap(([key, inner]) => paramHeaders(inner, member(value, key)));
}
