import { ShieldAlert } from "lucide-react";
import type { Metadata } from "next";
import { forbidden } from "next/navigation";
import type { ReactNode } from "react";
import { OwnerApprovalHelp } from "@/components/agents/owner-approval";
import { Review } from "@/components/approvals/review";
import { OriginCard } from "@/components/runs/origin-card";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { isProblem, isTampering } from "@/lib/contracts/problem";
import { queueFilterSchema, queueQuery } from "@/lib/contracts/queue";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { readOwnerApproval } from "@/lib/server/services/agents/owner-approval";
import { neighboursOf } from "@/lib/server/services/approvals/list-queue";
import { reviewApproval } from "@/lib/server/services/approvals/review";
import { runOfApproval } from "@/lib/server/services/runs/run-of-approval";
import { orNotFound } from "../../../or-not-found";
import { allowOwnerApprovalAction } from "../../agents/actions";
import { commentAction, rerouteAction } from "../actions";

export const metadata: Metadata = { title: "Review" };

const actions = { comment: commentAction, reroute: rerouteAction };

interface ReviewPageProps {
  params: Promise<{ id: string }>;
  /** The filter of the queue from which the reviewer came. */
  searchParams: Promise<unknown>;
}

export default async function ReviewPage({ params, searchParams }: ReviewPageProps): Promise<ReactNode> {
  const { gate, actor } = await requirePage("approvals.open");
  const { id } = await params;
  const approval = await orNotFound(reviewApproval(gate, actor, { id })).catch((error: unknown) => {
    if (isTampering(error)) return error;
    if (isProblem(error) && error.code === "forbidden") forbidden();
    throw error;
  });
  if (isProblem(approval)) {
    return (
      <EmptyState
        icon={ShieldAlert}
        heading="h1"
        title="This request cannot be trusted"
        action={<ButtonLink href="/approvals">Back to the queue</ButtonLink>}
      >
        {approval.message} It cannot be decided or used.
      </EmptyState>
    );
  }
  const filter = queueFilterSchema.safeParse(await searchParams).data ?? queueFilterSchema.parse({});
  const query = queueQuery(filter);
  const { previous, next } = await neighboursOf(gate, actor, approval, filter);
  const addressOf = (other: string | null): string | null => other && `/approvals/${other}${query}`;
  const neighbours = { queue: `/approvals${query}`, previous: addressOf(previous), next: addressOf(next) };
  const run = await runOfApproval(gate, actor, { id });
  const origin = run && (
    <OriginCard
      origin={run}
      canonical={approval.canonicalIntention}
      notice={gate.settings.loopNotice}
      canReadRuns={may(actor.roles, "runs.read")}
    />
  );
  const ownerStatus = approval.needsAllowRequester && (await readOwnerApproval(gate, actor, { agent: approval.agent }));
  const ownerHelp = ownerStatus && (
    <OwnerApprovalHelp
      status={ownerStatus}
      ruleId={approval.ruleId}
      allow={may(actor.roles, "policy.write") ? allowOwnerApprovalAction : undefined}
    />
  );
  return (
    <Review
      key={id}
      {...{ approval, neighbours, origin, ownerHelp, actions }}
      mayReadLog={may(actor.roles, "log.read")}
    />
  );
}
