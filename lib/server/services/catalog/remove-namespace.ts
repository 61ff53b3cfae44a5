import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { namespaceNamed } from "./browse-catalog";
import { type CatalogResult, changeCatalog } from "./change-catalog";

/** Its capabilities become unknown, and so are blocked. That opens nothing, so it never waits. */
export async function removeNamespace(gate: Gate, actor: Actor, { name }: { name: string }): Promise<CatalogResult> {
  authorize(actor, "policy.write");
  return changeCatalog(gate, actor, (live) => [{ ...namespaceNamed(live, name), capabilities: [] }]);
}
