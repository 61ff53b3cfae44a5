import type { Submitted } from "@/lib/contracts/changes";
import type { Namespace } from "@/lib/policy/catalog";
import { catalogChange, opensAnything } from "@/lib/policy/catalog-change";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import type { Actor } from "../actor";
import { submit } from "../changes/submit";
import { type ImportedNamespace, storeNamespaces } from "./store-namespaces";

export type CatalogResult = Submitted<{ namespaces: ImportedNamespace[] }>;

/** Replaces the namespaces that `edit` returns. It takes a second admin if a live rule would then let more through. */
export function changeCatalog(
  { log }: Gate,
  actor: Actor,
  edit: (live: readonly Namespace[], transaction: LogTransaction) => Namespace[] | Promise<Namespace[]>,
  note?: string,
): Promise<CatalogResult> {
  return log.reconfigure(async (transaction) => {
    const { namespaces: live, policy } = await transaction.configuration();
    const subject = await edit(live, transaction);
    const effects = subject.map((namespace) => catalogChange(live, namespace, policy.compiled));
    return submit(transaction, actor, {
      payload: { kind: "catalog", subject, effects },
      isGuarded: opensAnything(effects),
      note,
      apply: (authority) => storeNamespaces(transaction, authority, subject),
    });
  });
}
