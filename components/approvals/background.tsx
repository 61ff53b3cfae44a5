import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { OutcomeBadge, StateBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import type { ArgumentsPreview, Background, Difference } from "@/lib/contracts/approvals";
import { Preview } from "./preview";

interface LineProps extends ArgumentsPreview {
  capability: string;
  at: string;
  approvalId: string | undefined;
  children: ReactNode;
}

function Line({ capability, at, preview, isRestricted, approvalId, children }: LineProps): ReactNode {
  return (
    <li className="flex items-start justify-between gap-3 px-4 py-2">
      <div className="min-w-0">
        <p className="flex flex-wrap items-baseline gap-x-2 wrap-anywhere">
          <code className="text-code font-medium">
            {approvalId ? (
              <Link className="link" href={`/approvals/${approvalId}`}>
                {capability}
              </Link>
            ) : (
              capability
            )}
          </code>
          <span className="text-xs text-muted">
            <Time at={at} />
          </span>
        </p>
        <Preview {...{ preview, isRestricted }} />
      </div>
      {children}
    </li>
  );
}

export function EarlierSteps({ listed, hasMore }: Background["steps"]): ReactNode {
  if (listed.length === 0) return null;
  return (
    <Card
      flush
      title="Earlier steps"
      description={`${hasMore ? `The last ${listed.length} things` : "What"} this agent asked for under the same correlation id`}
    >
      <ol aria-label="Earlier steps" className="divide-y">
        {listed.map(({ logIndex, outcome, approval, ...step }) => (
          <Line key={logIndex} {...step} approvalId={approval?.id}>
            {approval ? <StateBadge state={approval.state} /> : <OutcomeBadge outcome={outcome} />}
          </Line>
        ))}
      </ol>
    </Card>
  );
}

function Change({ path, before, after }: Difference): ReactNode {
  const side = (word: string, text: string | null): ReactNode => (
    <>
      <span className="font-sans text-xs/5 text-muted">{word}</span>
      {text === null ? <span className="font-sans text-muted">absent</span> : <MarkedText text={text} />}
    </>
  );
  return (
    <li className="grid grid-cols-[2.5rem_minmax(0,1fr)] font-mono text-code">
      <p className="col-span-2 font-medium">
        <MarkedText text={path} />
        {before === after && (
          <span className="font-sans text-xs font-normal text-muted"> differs in a part that is not shown here</span>
        )}
      </p>
      {side("Then", before)}
      {side("Now", after)}
    </li>
  );
}

export function LikeRequests({ approved, rejected, latest, differences }: Background["like"]): ReactNode {
  if (latest.length === 0) return null;
  return (
    <Card
      flush
      title="Like requests"
      description={`Same agent, capability and rule. Lately ${approved} approved and ${rejected} rejected`}
    >
      <ul aria-label="Like requests" className="divide-y">
        {latest.map(({ id, state, capability, requestedAt, preview, isRestricted }) => (
          <Line key={id} {...{ capability, preview, isRestricted }} at={requestedAt} approvalId={id}>
            <StateBadge state={state} />
          </Line>
        ))}
      </ul>
      {differences && (
        <div className="flex flex-col gap-2 border-t bg-canvas px-4 py-3">
          <h3 className="font-medium">
            {differences.listed.length > 0
              ? "What differs from the last one"
              : "The arguments are the same as in the last one"}
          </h3>
          {differences.listed.length > 0 && (
            <ul aria-label="Differences" className="flex flex-col gap-2">
              {differences.listed.map((difference, position) => (
                <Change key={position} {...difference} />
              ))}
            </ul>
          )}
          {differences.hasMore && (
            <p className="text-xs font-medium text-caution">More arguments differ than are listed.</p>
          )}
        </div>
      )}
    </Card>
  );
}
