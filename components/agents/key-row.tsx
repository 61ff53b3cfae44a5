import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { FormDialog } from "@/components/ui/form-dialog";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import type { KeySummary } from "@/lib/contracts/agents";

function Moment({ label, at, otherwise }: { label: string; at: string | null; otherwise?: string }): ReactNode {
  return (
    <span className="text-xs text-muted">
      {at ? (
        <>
          {label} <Time at={at} />
        </>
      ) : (
        otherwise
      )}
    </span>
  );
}

interface KeyRowProps {
  agent: string;
  summary: KeySummary;
  revoke: Action<FormData>;
}

export function KeyRow({ agent, summary, revoke }: KeyRowProps): ReactNode {
  const { id, status, createdAt, revokedAt, expiresAt, lastUsedAt, issuer } = summary;
  const works = status === "active" || status === "expiring";
  return (
    <li className="flex min-h-11 flex-wrap items-center justify-end gap-x-3 px-4 py-1.5">
      <KeyRound className="text-muted" />
      <div className="flex grow basis-60 flex-wrap items-baseline gap-x-4 gap-y-0.5">
        <code className={works ? "text-code" : "text-code text-muted line-through"}>cs_{id}_…</code>
        <Moment label="Added" at={createdAt} />
        {revokedAt ? (
          <Moment label="Revoked" at={revokedAt} />
        ) : (
          <Moment label={works ? "Expires" : "Expired"} at={expiresAt} otherwise="Never expires" />
        )}
        <Moment label="Last used" at={lastUsedAt} otherwise="Never used" />
        {issuer && <span className="text-xs wrap-anywhere text-muted">Issued by {issuer}</span>}
        {status === "expiring" && <Badge tone="caution">Ends soon</Badge>}
      </div>
      {works && (
        <FormDialog
          trigger={{ size: "small", variant: "ghost", children: "Revoke key", "aria-label": `Revoke key ${id}` }}
          title={`Revoke this key of ${agent}?`}
          description={`Requests with cs_${id}_… are refused at once. This cannot be undone.`}
          submitLabel="Revoke"
          destructive
          action={revoke}
          values={{ keyId: id }}
        />
      )}
    </li>
  );
}
