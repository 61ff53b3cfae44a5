import { UsersRound } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { changePath } from "@/lib/contracts/changes";

export function WaitingNotice({ changeId }: { changeId: string }): ReactNode {
  return (
    <Notice
      icon={UsersRound}
      title="Waiting for another admin"
      action={<ButtonLink href={changePath(changeId)}>View the change</ButtonLink>}
    >
      Nothing changes until they approve it.
    </Notice>
  );
}
