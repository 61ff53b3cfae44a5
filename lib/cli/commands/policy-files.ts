import { Problem } from "@/lib/contracts/problem";
import type { Catalog, Namespace } from "@/lib/policy/catalog";
import { compileCatalog, schemaErrors } from "@/lib/policy/compile-catalog";
import { formatError, parsePolicy, type ParsedPolicy } from "@/lib/policy/parse";
import { parseCatalog } from "@/lib/policy/parse-catalog";
import { readTextFile } from "../io";

export async function readPolicy(path: string): Promise<ParsedPolicy> {
  const parsed = parsePolicy(await readTextFile(path));
  if (!parsed.ok) throw new Problem("invalid_policy", `${path} is not a valid policy.`, parsed.errors.map(formatError));
  return parsed;
}

export async function readCatalog(paths: string[] | undefined): Promise<Catalog | null> {
  if (!paths) return null;
  const namespaces = new Map<string, Namespace>();
  for (const path of paths) {
    const parsed = parseCatalog(await readTextFile(path));
    const faults = parsed.ok ? schemaErrors(parsed.namespace) : parsed.errors.map(formatError);
    if (parsed.ok && namespaces.has(parsed.namespace.name))
      faults.push(`An earlier file defines ${parsed.namespace.name} too.`);
    if (!parsed.ok || faults.length > 0)
      throw new Problem("invalid_catalog", `${path} is not a valid catalog.`, faults);
    namespaces.set(parsed.namespace.name, parsed.namespace);
  }
  return compileCatalog([...namespaces.values()]);
}
