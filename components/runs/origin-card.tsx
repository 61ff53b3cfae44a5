import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import type { RunOfApproval, Sides } from "@/lib/contracts/runs";
import type { Json, JsonObject } from "@/lib/json/value";
import { compare, inOrder, tokenTable } from "./comparison";
import { SideBySide } from "./side-by-side";
import { SimulationNotice } from "./simulation-notice";

interface OriginCardProps {
  origin: RunOfApproval;
  /** The approval's canonical intention. The real values are read from it alone. */
  canonical: string | null;
  notice: string | undefined;
  /** False for an owner with no role. */
  canReadRuns?: boolean;
}

/** On the review page of a request that a run made. */
export function OriginCard({ origin, canonical, notice, canReadRuns = true }: OriginCardProps): ReactNode {
  const { runId, startedBy, step, request, args } = origin;
  const tokens = tokenTable(origin.tokens);
  const real = canonical === null ? null : (JSON.parse(canonical) as { args: JsonObject }).args;
  const show = (label: string, sides: Sides<Json>, whole: string): ReactNode => (
    <SideBySide label={label} comparison={compare(sides, tokens)} whole={whole} />
  );
  return (
    <Card
      title={`Step ${step} of a run`}
      description={`Started ${startedBy ? `by ${startedBy}` : "through the API"}. You approve the real values, which the hash covers`}
      actions={
        canReadRuns && (
          <ButtonLink size="small" href={`/runs/${runId}`}>
            Open the run
          </ButtonLink>
        )
      }
    >
      <SimulationNotice text={notice} />
      {show("Request", { model: request, real: null }, "The run has the rest.")}
      {show("Proposed call", inOrder({ model: args, real }), "The arguments are shown in full below.")}
    </Card>
  );
}
