import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import type { Namespace } from "@/lib/policy/catalog";
import type { LogTransaction } from "../../log/transaction";
import type { Authority } from "../changes/payload";

export interface ImportedNamespace {
  name: string;
  capabilityCount: number;
  changed: boolean;
}

/** Call it inside `reconfigure`. A namespace without capabilities keeps its row, which dates the removal. */
export async function storeNamespaces(
  transaction: LogTransaction,
  authority: Authority,
  namespaces: readonly Namespace[],
): Promise<{ namespaces: ImportedNamespace[] }> {
  const table = transaction.db.catalogNamespace;
  const imported = [];
  for (const namespace of namespaces) {
    const { name, capabilities } = namespace;
    const document = canonicalJson(namespace);
    const changed = (await table.findUnique({ where: { name } }))?.document !== document;
    imported.push({ name, capabilityCount: capabilities.length, changed });
    if (!changed) continue;
    const logIndex = transaction.append({
      type: "catalog_imported",
      ...authority,
      namespace: name,
      catalog_digest: digestOfBytes(document),
      capability_count: capabilities.length,
    });
    const row = { name, document, logIndex };
    await table.upsert({ where: { name }, create: row, update: row, select: { name: true } });
  }
  return { namespaces: imported };
}
