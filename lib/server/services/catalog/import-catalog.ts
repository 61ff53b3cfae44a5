import { z } from "zod";
import type { CatalogPreview } from "@/lib/contracts/catalog";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Namespace } from "@/lib/policy/catalog";
import { catalogChange, opensAnything } from "@/lib/policy/catalog-change";
import { keepingPins } from "@/lib/policy/pins";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { rulesChangedAt } from "../changes/load";
import { needsSecondAdmin } from "../changes/rule";
import { noteInput } from "../changes/submit";
import { locate, type SourceFile, sourceFile } from "../source-file";
import { type CatalogResult, changeCatalog } from "./change-catalog";

const importInput = z.object({
  files: z.array(sourceFile).min(1, "give at least one file"),
  note: noteInput,
  /** From the preview. If the policy or the catalog has changed since then, the answer is `conflict`. */
  previewedAt: z.int().optional(),
});

async function parseFiles({ policyThread }: Gate, files: SourceFile[]): Promise<Namespace[]> {
  const read = await Promise.all(files.map(({ text }) => policyThread.run("readCatalog", text)));
  const namespaces = new Map<string, Namespace>();
  const faults = files.flatMap((file, at) => {
    const parsed = read[at]!;
    if (!parsed.ok) return locate(file, parsed.errors);
    const { namespace } = parsed;
    if (namespaces.has(namespace.name)) return [`${file.name}: an earlier file also defines ${namespace.name}.`];
    namespaces.set(namespace.name, namespace);
    return parsed.faults.map((message) => `${file.name}: ${message}`);
  });
  if (faults.length > 0) throw new Problem("invalid_catalog", "Nothing was imported.", faults);
  return [...namespaces.values()];
}

/** What importing the files would change. */
export async function previewCatalog(
  gate: Gate,
  actor: Actor,
  input: z.input<typeof importInput>,
): Promise<CatalogPreview> {
  authorize(actor, "policy.write");
  const incoming = await parseFiles(gate, parseInput(importInput, input).files);
  const { namespaces, policy, epoch } = await gate.log.configuration();
  const effects = incoming.map((one) => catalogChange(namespaces, keepingPins(namespaces, one), policy.compiled));
  return { effects, waits: opensAnything(effects) && (await needsSecondAdmin(gate, actor)), previewedAt: epoch };
}

/** Adds or replaces a namespace per file: all of them, or none. */
export async function importCatalog(
  gate: Gate,
  actor: Actor,
  input: z.input<typeof importInput>,
): Promise<CatalogResult> {
  authorize(actor, "policy.write");
  const { files, note, previewedAt = Infinity } = parseInput(importInput, input);
  const incoming = await parseFiles(gate, files);
  return changeCatalog(
    gate,
    actor,
    async (live, transaction) => {
      const { policy, catalog } = await rulesChangedAt(transaction);
      if (Math.max(policy, catalog) < Math.max(previewedAt, 1)) return incoming.map((one) => keepingPins(live, one));
      throw new Problem("conflict", "The policy or the catalog has changed since the preview. Preview it again.");
    },
    note,
  );
}
