import { canonicalJson } from "@/lib/json/canonical";
import { stringifyExactJson } from "@/lib/json/large-integers";
import { indexCatalog, type Catalog, type Namespace } from "@/lib/policy/catalog";
import type { Subject } from "@/lib/policy/policy";

/**
 * A catalog that answers for these subjects as the server's does. Checking a schema takes generated code, which the
 * console's pages may not run, so the server is asked.
 */
export async function realCatalog(namespaces: readonly Namespace[], subjects: readonly Subject[]): Promise<Catalog> {
  const catalog = indexCatalog(namespaces);
  const calls = subjects
    .filter(({ capability }) => catalog.get(capability)?.capability.schema)
    .map(({ capability, args }) => ({ capability, args }));
  if (calls.length === 0) return catalog;

  const response = await fetch("/policy/edit/arguments", { method: "POST", body: stringifyExactJson(calls) }).catch(
    () => undefined,
  );
  if (!response?.ok) throw new Error("The server could not check the arguments against the catalog's schemas.");
  const answers = (await response.json()) as (string | null)[];
  const faults = new Map(calls.map((call, index) => [canonicalJson(call), answers[index]]));
  return new Map(
    [...catalog].map(([name, { capability, check }]) => [
      name,
      {
        capability,
        check: (args) => (capability.schema && faults.get(canonicalJson({ capability: name, args }))) ?? check(args),
      },
    ]),
  );
}
