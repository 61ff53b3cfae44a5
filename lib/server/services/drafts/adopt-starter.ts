import { Problem } from "@/lib/contracts/problem";
import { parseCatalog } from "@/lib/policy/parse-catalog";
import { STARTERS } from "@/lib/policy/starters";
import type { Gate } from "../../gate";
import { authorize, type UserActor } from "../actor";
import { importCatalog } from "../catalog/import-catalog";
import { readDraft } from "./read-draft";
import { saveDraft } from "./save-draft";

/**
 * Imports a starter's catalog and makes its policy the draft. It replaces neither a namespace nor unpublished
 * changes: `isDraft` is false if some were in the way.
 */
export async function adoptStarter(
  gate: Gate,
  actor: UserActor,
  { id }: { id: string },
): Promise<{ isDraft: boolean }> {
  authorize(actor, "policy.write");
  const starter = STARTERS.find((one) => one.id === id);
  if (!starter) throw new Problem("not_found", "There is no such starter.");
  const catalog = parseCatalog(starter.catalog);
  const { namespaces } = await gate.log.configuration();
  if (
    !namespaces.some(
      ({ name, capabilities }) => catalog.ok && name === catalog.namespace.name && capabilities.length > 0,
    )
  ) {
    await importCatalog(gate, actor, { files: [{ name: `${id}.yml`, text: starter.catalog }] });
  }
  const { saved, baseVersion, revision } = await readDraft(gate, actor);
  if (saved) return { isDraft: false };
  const { status } = await saveDraft(gate, actor, { source: starter.policy, baseVersion, revision, operation: "load" });
  return { isDraft: status === "saved" };
}
