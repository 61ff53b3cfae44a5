"use client";

import { Eye, Fingerprint } from "lucide-react";
import { useState, type ReactNode, type Ref } from "react";
import type { Reading } from "@/components/intention/reading";
import { explainCeremonyError, obstacleToSigning, sign } from "@/components/passkeys/ceremonies";
import { callAction } from "@/components/ui/call-action";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { useIsInBrowser } from "@/components/ui/use-is-in-browser";
import { isOpen } from "@/lib/approval/machine";
import type { Action, ActionFailure } from "@/lib/contracts/action";
import type { ApprovalDetail } from "@/lib/contracts/approvals";
import type { Ballot } from "@/lib/contracts/ballots";
import { voteChallenge } from "@/lib/evidence/challenges";
import { Countdown } from "./countdown";
import { Ending } from "./ending";
import { HashCheck } from "./hash-check";
import { VoteForm, type VoteKeys, type Words } from "./vote-form";

interface DecisionCardProps {
  approval: ApprovalDetail;
  reading: Reading | undefined;
  isMasked: boolean;
  keys: Ref<VoteKeys>;
  vote: Action<Ballot>;
  /** Shown once there is no vote left to cast here. */
  onward: ReactNode;
  /** For an owner whom the rule does not let approve. */
  ownerHelp: ReactNode;
}

export function DecisionCard({
  approval,
  reading,
  isMasked,
  keys,
  vote,
  onward,
  ownerHelp,
}: DecisionCardProps): ReactNode {
  const { id, state, intentionHash, refusals, stepUp, deadline, now } = approval;
  const [failure, setFailure] = useState<Pick<ActionFailure, "code" | "message">>();
  // The first paint carries the server's own computation, which proves nothing.
  const isInBrowser = useIsInBrowser();
  const isIntact = reading?.hash === intentionHash && reading.intention !== null;
  const refusal = refusals.approve ?? refusals.reject;
  const obstacle = stepUp && isInBrowser ? obstacleToSigning(stepUp) : undefined;
  const isUnhindered = isIntact && !refusals.approve && !obstacle;
  // The redraw after a vote may wait for another action, so the card does not depend on it.
  const [hasVoted, setVoted] = useState(false);
  const isVoteOpen = state === "pending" && !(refusals.approve && refusals.reject);
  const mayVote = isVoteOpen && !hasVoted;

  async function onVote(verdict: Ballot["verdict"], words: Words): Promise<void> {
    const ballot: Ballot = { id, verdict, intentionHash: reading?.hash ?? intentionHash, ...words };
    // A passkey that fails must never keep anyone from saying no.
    if (stepUp && !obstacle && !(verdict === "reject" && failure?.code === "passkey_refused")) {
      try {
        ballot.passkey = await sign(
          stepUp,
          voteChallenge({ approval_id: id, intention_hash: ballot.intentionHash, verdict }),
        );
      } catch (error) {
        const advice = verdict === "reject" ? " Reject once more to do so without a signature." : "";
        return setFailure({ code: "passkey_refused", message: explainCeremonyError(error) + advice });
      }
    }
    const result = await callAction(vote, ballot);
    setFailure(result.ok ? undefined : result);
    setVoted(result.ok);
  }

  return (
    <Card
      title="Decision"
      actions={
        isOpen(state) && (
          <span className="text-code">
            <Countdown deadline={deadline} now={now} />
            <span className="text-muted"> left to {state === "pending" ? "decide" : "use"}</span>
          </span>
        )
      }
    >
      <HashCheck computed={reading?.hash} recorded={intentionHash} isInBrowser={isInBrowser} />
      <Ending {...approval} />
      {state === "pending" && (
        <>
          {refusal && <Notice tone="neutral">{refusal.message}</Notice>}
          {ownerHelp}
          {stepUp && !refusals.approve && (
            <Notice tone={obstacle ? "caution" : "info"} icon={Fingerprint} title="Approving needs your passkey">
              {obstacle ?? "It signs this request, this hash and your verdict."}
            </Notice>
          )}
          {isMasked && isUnhindered && (
            <Notice tone="caution" icon={Eye}>
              You can approve once you have revealed{" "}
              <a href="#masked" className="link">
                the masked values
              </a>
              .
            </Notice>
          )}
          {isVoteOpen && hasVoted && <Notice tone="good" title="Your vote was counted" />}
          {mayVote && (
            <VoteForm
              allowed={{ approve: isInBrowser && isUnhindered && !isMasked, reject: isInBrowser && !refusals.reject }}
              isSigned={stepUp !== null}
              keys={keys}
              onVote={onVote}
            />
          )}
        </>
      )}
      {failure && (
        <Notice
          tone="danger"
          title={failure.code === "unavailable" ? "Your vote is not confirmed" : "Your vote was not counted"}
        >
          {failure.message}
        </Notice>
      )}
      {!mayVote && onward}
    </Card>
  );
}
