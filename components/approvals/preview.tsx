import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import type { ArgumentsPreview } from "@/lib/contracts/approvals";

/** A request's arguments in short, on one running line. */
export function Preview({ preview: text, isRestricted }: ArgumentsPreview): ReactNode {
  if (isRestricted) return <p className="text-xs text-muted">Arguments hidden from you</p>;
  if (!text) return <p className="text-xs text-muted">{text === null ? "Arguments not available" : "No arguments"}</p>;
  return (
    <p className="line-clamp-3 font-mono text-xs text-muted [&>span]:whitespace-normal">
      <MarkedText text={text} />
    </p>
  );
}
