import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ChangeReview } from "@/components/changes/change-review";
import { ChangeStateBadge } from "@/components/changes/change-table";
import { PageHeader } from "@/components/ui/page-header";
import { changeTitle } from "@/lib/contracts/changes";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { readChange } from "@/lib/server/services/changes/read-change";
import { orNotFound } from "../../../../or-not-found";
import { closeChangeAction } from "../actions";

export const metadata: Metadata = { title: "Proposed change" };

export default async function ChangePage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.read");
  const change = await orNotFound(readChange(gate, actor, await params));
  return (
    <>
      <PageHeader
        back={{ href: "/policy/changes", label: "Changes" }}
        title={changeTitle(change)}
        badge={<ChangeStateBadge state={change.state} />}
      />
      <ChangeReview
        change={change}
        viewer={actor.email}
        readsLog={may(actor.roles, "log.read")}
        close={may(actor.roles, "policy.write") ? closeChangeAction : undefined}
      />
    </>
  );
}
