import { ShieldCheck, ShieldEllipsis } from "lucide-react";
import type { ReactNode } from "react";
import { Hash } from "@/components/ui/hash";
import { Notice } from "@/components/ui/notice";

interface HashCheckProps {
  /** Undefined if there are no bytes to hash. */
  computed: string | undefined;
  recorded: string;
  isInBrowser: boolean;
}

export function HashCheck({ computed, recorded, isInBrowser }: HashCheckProps): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="text-code text-muted">Intention hash</h3>
      <Hash value={computed ?? recorded} testId="intention-hash" />
      {computed === undefined && (
        <p className="text-xs text-muted">As recorded. There are no bytes to check it against.</p>
      )}
      {computed === recorded && (
        <p className={`flex items-center gap-1.5 text-xs font-medium ${isInBrowser ? "text-good" : "text-muted"}`}>
          {isInBrowser ? <ShieldCheck /> : <ShieldEllipsis />}
          {isInBrowser ? "Recomputed in this browser; it matches" : "Recomputing in this browser…"}
        </p>
      )}
      {computed !== undefined && computed !== recorded && (
        <Notice tone="danger" title="The hashes differ">
          What this page shows is not what the agent submitted, so it cannot be approved. Tell an admin. The recorded
          hash is <code className="text-xs">{recorded}</code>.
        </Notice>
      )}
    </div>
  );
}
