"use server";

import { refresh } from "next/cache";
import type { CatalogImport } from "@/lib/contracts/catalog";
import { guardAction } from "@/lib/server/auth/guards";
import { addCapabilities } from "@/lib/server/services/catalog/add-capabilities";
import { importCatalog, previewCatalog } from "@/lib/server/services/catalog/import-catalog";
import { removeNamespace } from "@/lib/server/services/catalog/remove-namespace";
import { acceptOffer, dismissOffer } from "@/lib/server/services/offers/settle-offer";
import { textOf } from "../../form-data";
import { showChange } from "../../show-change";

export const previewCatalogAction = guardAction("policy.write", ({ gate, actor }, input: CatalogImport) =>
  previewCatalog(gate, actor, input),
);

export const importCatalogAction = guardAction("policy.write", async ({ gate, actor }, input: CatalogImport) =>
  showChange(await importCatalog(gate, actor, input), "/catalog"),
);

export const addCapabilitiesAction = guardAction("policy.write", async ({ gate, actor }, form: FormData) =>
  showChange(await addCapabilities(gate, actor, { names: form.getAll("names").map(String) })),
);

export const removeNamespaceAction = guardAction("policy.write", async ({ gate, actor }, form: FormData) =>
  showChange(await removeNamespace(gate, actor, { name: textOf(form, "name") }), "/catalog"),
);

const offerIn = (form: FormData): { agent: string; namespace: string; part: number } => ({
  agent: textOf(form, "agent"),
  namespace: textOf(form, "namespace"),
  part: Number(textOf(form, "part")),
});

export const acceptOfferAction = guardAction("policy.write", async ({ gate, actor }, form: FormData) => {
  const names = form.getAll("names").map(String);
  return showChange(await acceptOffer(gate, actor, { ...offerIn(form), digest: textOf(form, "digest"), names }));
});

export const dismissOfferAction = guardAction("policy.write", async ({ gate, actor }, form: FormData) => {
  await dismissOffer(gate, actor, offerIn(form));
  refresh();
});
