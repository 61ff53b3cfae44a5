import type { ReactNode } from "react";
import { DefaultBlock, Position, ROW_CLASSES, RuleSummary } from "@/components/policy/rule-summary";
import { Card } from "@/components/ui/card";
import { RowLink } from "@/components/ui/table";
import type { CapabilityDetail } from "@/lib/contracts/catalog";
import { counted } from "@/lib/policy/text";

const COVERAGE = {
  all: "No rule names this capability, so every request for it is blocked.",
  some: "The first rule that matches decides. A request that matches none is blocked.",
  none: "The first rule that matches decides. The last one here takes every request that is left.",
};

export function CoveringRules({ detail: { rules, ruleCount, toDefault } }: { detail: CapabilityDetail }): ReactNode {
  return (
    <Card flush title="Rules that cover it" description={COVERAGE[toDefault]}>
      <ol className="divide-y">
        {rules.map(({ index, rule }) => (
          <li key={index} className={`${ROW_CLASSES} relative hover:bg-canvas`}>
            <RowLink href={`/policy?${new URLSearchParams({ rule: rule.id })}`} className="flex">
              <span className="sr-only">Rule</span>
              <Position index={index} />
            </RowLink>
            <RuleSummary rule={rule} />
          </li>
        ))}
      </ol>
      {ruleCount > rules.length && (
        <p className="border-t px-4 py-2.5 text-muted">
          And {counted(ruleCount - rules.length, "more rule")}, which you can find under Policy.
        </p>
      )}
      {toDefault !== "none" && <DefaultBlock className={rules.length === 0 ? "border-t-0" : undefined} />}
    </Card>
  );
}
