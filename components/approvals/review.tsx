"use client";

import { EyeOff } from "lucide-react";
import { useCallback, useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { IntentionView } from "@/components/intention/intention-view";
import { MarkedText } from "@/components/intention/marked-text";
import { readIntention } from "@/components/intention/reading";
import { LiveBadge, useLive } from "@/components/live/live";
import { useServerTime } from "@/components/live/server-clock";
import { returnTo } from "@/components/queue/row-focus";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { StateBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { useFocusRescue } from "@/components/ui/use-focus-rescue";
import { useRouteAction } from "@/components/ui/use-route-action";
import { stateAt } from "@/lib/approval/machine";
import { type ApprovalDetail, VOTE_PATH } from "@/lib/contracts/approvals";
import type { Ballot } from "@/lib/contracts/ballots";
import { EarlierSteps, LikeRequests } from "./background";
import { Countdown } from "./countdown";
import { DecisionCard } from "./decision-card";
import { Discussion, type RemarkActions } from "./discussion";
import { Quorum } from "./quorum";
import { type Neighbours, ReviewNavigation } from "./review-navigation";
import { useLeaving } from "./use-leaving";
import type { VoteKeys } from "./vote-form";

interface ReviewProps {
  approval: ApprovalDetail;
  mayReadLog: boolean;
  neighbours: Neighbours;
  /** About the run that made the request, if one did. */
  origin: ReactNode;
  ownerHelp: ReactNode;
  actions: RemarkActions;
}

export function Review({
  approval: stored,
  mayReadLog,
  neighbours,
  origin,
  ownerHelp,
  actions,
}: ReviewProps): ReactNode {
  const approval = { ...stored, state: stateAt(stored, new Date(useServerTime(stored.now)).toISOString()) };
  const { id, canonicalIntention: canonical, background } = approval;
  const { next, queue } = neighbours;
  const isLast = next === null;
  useLive(
    useCallback(
      ({ approvals, overflow }) => Boolean(overflow ?? approvals?.items.some((item) => isLast || item.id === id)),
      [id, isLast],
    ),
  );
  const keys = useRef<VoteKeys>(null);
  const [isRevealed, setRevealed] = useState(false);
  const reading = useMemo(() => (canonical === null ? undefined : readIntention(canonical)), [canonical]);
  // Memoised, so that a large intention is not drawn again on every tick of the clock.
  const view = useMemo(
    () => reading && <IntentionView canonical={canonical!} reading={reading} revealing={[isRevealed, setRevealed]} />,
    [canonical, reading, isRevealed],
  );
  const { agent, capability } = reading?.intention ?? approval;
  const onBehalfOf = reading?.intention?.on_behalf_of;
  const isMasked = Boolean(reading?.masked) && !isRevealed;

  const title = useRef<HTMLHeadingElement>(null);
  const decision = useRef<HTMLDivElement>(null);
  const leaving = useLeaving(useRouteAction<Ballot>(VOTE_PATH));
  useEffect(() => {
    title.current?.focus({ preventScroll: true });
    returnTo(id);
  }, [id]);
  useFocusRescue(() => decision.current?.focus({ preventScroll: true }));

  function leave(address: string): void {
    title.current?.focus({ preventScroll: true });
    leaving.leave(address);
  }

  /** Where there is no button to go to, the card says why. */
  function focusOn(verdict: keyof VoteKeys): void {
    if (verdict === "approve" && isMasked && keys.current) return document.getElementById("masked")?.focus();
    decision.current?.focus();
    keys.current?.[verdict]();
  }

  return (
    <>
      {leaving.isLeaving && <LoadingBar />}
      <PageHeader
        titleRef={title}
        back={{ href: queue, label: "Approvals" }}
        title={
          <code>
            <MarkedText text={capability} />
          </code>
        }
        badge={
          <>
            <span data-testid="approval-state" className="flex">
              <StateBadge state={approval.state} />
            </span>
            {/* On narrow screens the decision card comes last, after everything that must be read. */}
            {approval.state === "pending" && (
              <span className="text-code xl:hidden">
                <Countdown deadline={approval.deadline} now={approval.now} /> <span className="text-muted">left</span>
              </span>
            )}
          </>
        }
        description={
          <>
            Requested by <Party name={agent} />
            {onBehalfOf && (
              <>
                {" "}
                on behalf of <Party name={onBehalfOf} />
              </>
            )}{" "}
            at <Time at={approval.requestedAt} />
          </>
        }
        actions={
          <>
            <LiveBadge />
            <ReviewNavigation {...neighbours} {...{ leave, focusOn }} />
            <Button className="xl:hidden" onClick={() => decision.current?.focus()}>
              Go to the decision
            </Button>
          </>
        }
      />
      <div
        inert={leaving.isLeaving}
        className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_23rem] xl:grid-rows-[auto_1fr]"
      >
        <div className="flex flex-col gap-5">
          <Card title="Why this needs approval">
            {approval.hasUnevaluableTest ? (
              <Notice tone="caution" title="A test could not be evaluated">
                {approval.ruleReason}
              </Notice>
            ) : (
              <p className="wrap-anywhere">{approval.ruleReason ?? "The rule gives no reason."}</p>
            )}
            <Facts>
              {approval.owner && <Fact label="Agent’s owner">{approval.owner}</Fact>}
              <Fact label="Matched rule">
                <code className="text-code">{approval.ruleId}</code>
                <span className="text-muted">{` · number ${approval.ruleIndex + 1} in policy version ${approval.policyVersion}`}</span>
              </Fact>
              <Fact label="Log entry">
                {mayReadLog ? (
                  <Link className="link" href={`/audit/${approval.logIndex}`}>{`#${approval.logIndex}`}</Link>
                ) : (
                  `#${approval.logIndex}`
                )}
              </Fact>
            </Facts>
          </Card>
          {origin}
          {approval.isRestricted ? (
            <Notice tone="neutral" icon={EyeOff} title="The arguments are hidden from you">
              They are shown to people who may decide this request or have voted on it, to the agent’s owner and to
              auditors.
            </Notice>
          ) : (
            (view ?? <Notice title="The intention has been erased">Its hash and its story remain in the log.</Notice>)
          )}
        </div>
        <div className="flex flex-col gap-5 xl:sticky xl:top-5 xl:row-span-2">
          <div ref={decision} tabIndex={-1} role="group" aria-label="Decision" className="scroll-my-5 rounded-lg">
            <DecisionCard
              {...{ approval, reading, isMasked, keys, ownerHelp }}
              vote={leaving.vote}
              onward={
                // On the left, where a stray tap on the following page cannot meet Approve.
                <Button size="large" className="self-start" onClick={() => leave(next ?? queue)}>
                  {next ? "Go to the next" : "Back to the queue"}
                </Button>
              }
            />
          </div>
          <Quorum {...approval} />
          <Discussion approval={approval} actions={actions} />
        </div>
        <div className="flex flex-col gap-5 empty:hidden">
          <LikeRequests {...background.like} />
          <EarlierSteps {...background.steps} />
        </div>
      </div>
    </>
  );
}

function Party({ name }: { name: string }): ReactNode {
  return (
    <code className="text-code font-medium text-ink">
      <MarkedText text={name} />
    </code>
  );
}
