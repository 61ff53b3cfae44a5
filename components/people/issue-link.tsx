"use client";

import type { ComponentProps, ReactNode } from "react";
import { WaitingNotice } from "@/components/changes/waiting-notice";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import { type AskingProps, ShowOnce } from "@/components/ui/show-once";
import { Time } from "@/components/ui/time";
import type { Invitation } from "@/lib/contracts/people";
import { counted } from "@/lib/policy/text";

type Shown = ReturnType<ComponentProps<typeof ShowOnce>["show"]>;

function presentInvitations(invitations: Invitation[], needsSecondAdmin: boolean): Shown {
  const first = invitations[0]!;
  const isSingle = invitations.length === 1;
  const invitees = isSingle ? first.email : counted(invitations.length, "person", "people");
  const changeId = invitations.findLast((invitation) => invitation.changeId)?.changeId;
  const notice = changeId ? (
    <WaitingNotice changeId={changeId} />
  ) : (
    needsSecondAdmin && (
      <Notice>
        {"url" in first ? "Once they have chosen a password, another" : "Another"} admin must confirm them under People
        before they have access.
      </Notice>
    )
  );
  if (!("url" in first)) {
    return {
      title: `Invited ${invitees}`,
      description: "They sign in by single sign-on, and need no link.",
      children: notice,
    };
  }
  const rows = invitations.flatMap((link) => ("url" in link ? `${link.email}\t${link.url}` : []));
  return {
    title: `${isSingle ? "Link" : "Links"} for ${invitees}`,
    description: isSingle
      ? "Copy it now and pass it on privately: whoever opens it chooses the password. It cannot be shown again."
      : "Copy them now and give each person only their own: whoever opens a link chooses the password. They paste into a spreadsheet as two columns, and cannot be shown again.",
    children: (
      <>
        {notice}
        <CodeBlock
          text={isSingle ? first.url : rows.join("\n")}
          label={isSingle ? "link" : "links"}
          testId="one-time-link"
        />
        <p className="text-muted">
          {isSingle ? "It" : "Each"} works once, until <Time at={first.expiresAt} />.
        </p>
      </>
    ),
  };
}

export function IssueLink({
  needsSecondAdmin,
  ...asking
}: AskingProps<Invitation[]> & { needsSecondAdmin: boolean }): ReactNode {
  return <ShowOnce {...asking} show={(invitations) => presentInvitations(invitations, needsSecondAdmin)} />;
}
