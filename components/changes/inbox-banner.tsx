"use client";

import { UsersRound } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { changePath, type ChangeSummary, changeTitle } from "@/lib/contracts/changes";
import { counted } from "@/lib/policy/text";

/** Tells an admin, on every other page, of the changes that they could approve. The newest comes first. */
export function InboxBanner({ changes }: { changes: ChangeSummary[] }): ReactNode {
  const [newest] = changes;
  if (usePathname().startsWith("/policy/changes") || !newest) return null;
  return (
    <Notice
      icon={UsersRound}
      title={`${counted(changes.length, "change waits", "changes wait")} for your approval`}
      action={<ButtonLink href={changes.length === 1 ? changePath(newest.id) : "/policy/changes"}>Review</ButtonLink>}
    >
      {changeTitle(newest)}, from {newest.proposer}
      {changes.length > 1 && ", and more"}.
    </Notice>
  );
}
