import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ImportForm } from "@/components/catalog/import-form";
import { PageHeader } from "@/components/ui/page-header";
import { requirePage } from "@/lib/server/auth/guards";
import { importCatalogAction, previewCatalogAction } from "../actions";

export const metadata: Metadata = { title: "Import a catalog" };

export default async function ImportPage(): Promise<ReactNode> {
  await requirePage("policy.write");
  return (
    <>
      <PageHeader
        back={{ href: "/catalog", label: "Catalog" }}
        title="Import a catalog"
        description="Each file adds one namespace, or replaces it whole. You see what changes first."
      />
      <ImportForm preview={previewCatalogAction} apply={importCatalogAction} />
    </>
  );
}
