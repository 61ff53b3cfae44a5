import { Regex } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PatternForm } from "@/components/runs/pattern-form";
import { PatternTable } from "@/components/runs/pattern-table";
import { RunsHeader } from "@/components/runs/runs-header";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { requirePage } from "@/lib/server/auth/guards";
import { listVaultPatterns } from "@/lib/server/services/loop-settings/patterns";
import { addVaultPatternAction, removeVaultPatternAction } from "../actions";

export const metadata: Metadata = { title: "Vault patterns" };

export default async function PatternsPage(): Promise<ReactNode> {
  const { gate, actor } = await requirePage("loop.manage");
  const patterns = await listVaultPatterns(gate, actor);
  return (
    <>
      <RunsHeader tab="patterns" />
      <Card
        flush
        title="Added patterns"
        description="The vault already looks for addresses, ranges, MACs, host names, emails, hashes and secrets"
      >
        {patterns.length > 0 ? (
          <PatternTable patterns={patterns} remove={removeVaultPatternAction} />
        ) : (
          <EmptyState icon={Regex} heading="h3" title="No patterns added">
            Add one below for anything else that a model must not see, such as customer or ticket numbers.
          </EmptyState>
        )}
      </Card>
      <PatternForm added={patterns} add={addVaultPatternAction} />
    </>
  );
}
