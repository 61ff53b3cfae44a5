import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { IssuedKey } from "@/lib/contracts/agents";

/** Tells an admin who was just shown a key that it makes them a requester. */
export function IssuerNotice({ issued: { agent, isIssuerRequester } }: { issued: IssuedKey }): ReactNode {
  if (!isIssuerRequester) return null;
  return (
    <Notice title="You cannot approve requests made with this key">
      You have seen it, and the second-admin rule is on. If you need to review this agent, have the key issued on the
      server with <code>countersign agent rotate {agent}</code>.
    </Notice>
  );
}
