import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Queue } from "@/components/queue/queue";
import { queueFilterSchema } from "@/lib/contracts/queue";
import { requirePage } from "@/lib/server/auth/guards";
import { isAllowed } from "@/lib/server/services/actor";
import { listQueue } from "@/lib/server/services/approvals/list-queue";

export const metadata: Metadata = { title: "Approvals" };

export default async function QueuePage({ searchParams }: { searchParams: Promise<unknown> }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("approvals.open");
  const filter = queueFilterSchema.safeParse(await searchParams).data ?? notFound();
  return (
    <Queue
      key={JSON.stringify(filter)}
      page={await listQueue(gate, actor, filter)}
      filter={filter}
      viewer={{ email: actor.email, groups: actor.groups }}
      isReviewer={isAllowed(actor, "approvals.vote")}
      readsWholeQueue={isAllowed(actor, "approvals.read")}
    />
  );
}
