import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AuditHeader } from "@/components/audit/audit-header";
import { FeedGuide, FeedTokens } from "@/components/audit/feed-tokens";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { listFeedTokens } from "@/lib/server/services/feed/tokens";
import { addFeedTokenAction, revokeFeedTokenAction } from "../actions";
import { drawn } from "../reading";

export const metadata: Metadata = { title: "SIEM feed" };

export default async function FeedPage(): Promise<ReactNode> {
  const { gate, actor } = await requirePage("log.read");
  const add = may(actor.roles, "log.export") ? addFeedTokenAction : undefined;
  return drawn(listFeedTokens(gate, actor), (tokens) => (
    <>
      <AuditHeader current="/audit/feed" />
      <FeedTokens tokens={tokens} add={add} revoke={revokeFeedTokenAction} />
      <FeedGuide publicUrl={gate.publicUrl} />
    </>
  ));
}
