import { Download, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClasses, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Spinner } from "@/components/ui/progress";
import { Time } from "@/components/ui/time";
import { withFilter } from "@/lib/contracts/filter-query";
import { may } from "@/lib/contracts/roles";
import type { RunDetail } from "@/lib/contracts/runs";
import { RunBadge } from "./badges";
import { compare, tokenTable } from "./comparison";
import { type Reader, RunNotice } from "./run-notice";
import { RunWatch } from "./run-watch";
import { SideBySide } from "./side-by-side";
import { type ShowSides, StepCard } from "./step-card";
import { TokenCard } from "./token-card";

const TOKENS_SENT = 500;

const WITHHELD = {
  real: undefined,
  model:
    "You see what the model saw, in the steps that you may review. The real values are for the person who started the run, and for auditors.",
  outline: "You see the run’s outline. Its texts are for the person who started it, and for auditors.",
};

export function RunView({ run, reader }: { run: RunDetail; reader: Reader }): ReactNode {
  const { id, agent, startedBy, steps, access } = run;
  // Whatever ended the run, a call that may have had its effect matters more.
  const code = steps.at(-1)?.state === "outcome_unknown" ? "outcome_unknown" : run.code;
  const tokens = tokenTable(run.tokens);
  const download = `/runs/${id}/download`;
  const whole = (
    <>
      The rest is too long for this page.{" "}
      <a className="link" href={download} download>
        Download the run
      </a>
    </>
  );
  const show: ShowSides = (label, sides) =>
    sides && <SideBySide label={label} comparison={compare(sides, tokens)} whole={whole} />;
  return (
    <>
      <PageHeader
        back={{ href: "/runs", label: "Runs" }}
        title={
          <>
            Run as <code>{agent}</code>
          </>
        }
        badge={
          <span data-testid="run-status" aria-live="polite" className="flex">
            <RunBadge run={{ ...run, code }} />
          </span>
        }
        description={
          <>
            Started {startedBy ? `by ${startedBy}` : "through the API"} at <Time at={run.startedAt} />
          </>
        }
        actions={
          <>
            <RunWatch id={id} approvalId={run.approvalId} />
            {may(reader.roles, "log.read") && (
              <ButtonLink href={withFilter("/audit", { correlation: id })}>
                <ScrollText />
                Log entries
              </ButtonLink>
            )}
            <a className={buttonClasses()} href={download} download>
              <Download />
              Download
            </a>
          </>
        }
      />
      <RunNotice run={{ ...run, code }} reader={reader} />
      {WITHHELD[access] && <Notice tone="neutral">{WITHHELD[access]}</Notice>}
      {run.erased && <Notice title="Some of its texts have been erased">Its decisions remain in the log.</Notice>}
      {access !== "outline" && (run.request ?? run.summary) && (
        <Card>
          {show("Request", run.request)}
          {show("Summary", run.summary)}
        </Card>
      )}
      <ol aria-label="Steps" className="flex flex-col gap-5 empty:hidden">
        {steps.map((step) => (
          <li key={step.number}>
            <StepCard step={step} roles={reader.roles} show={show} />
          </li>
        ))}
      </ol>
      {run.status === "running" && steps.at(-1)?.state !== "running" && <Spinner>Waiting for the model…</Spinner>}
      <TokenCard tokens={run.tokens.slice(0, TOKENS_SENT)} total={run.tokens.length} whole={whole} />
    </>
  );
}
