import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { SSO_REFUSALS } from "@/lib/contracts/people";

const UNFINISHED =
  "Single sign-on was cancelled, took too long or could not reach the provider. Try again; if it keeps failing, the server’s log has the cause.";

/** `code` comes from the address, so it only chooses among fixed texts. */
export function SsoFailure({ code }: { code: unknown }): ReactNode {
  if (code === undefined) return null;
  return (
    <Notice tone="danger">{Object.entries(SSO_REFUSALS).find(([known]) => known === code)?.[1] ?? UNFINISHED}</Notice>
  );
}
