import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { stringifyExactJson } from "@/lib/json/large-integers";
import { DEFAULT_AGENT, type Subject } from "@/lib/policy/policy";

/** A request on one line, as an example or a test case. */
export function SubjectLine({ subject: { capability, args, agent, context = {} } }: { subject: Subject }): ReactNode {
  const fromAgent = agent === DEFAULT_AGENT ? "" : ` from ${agent}`;
  const inContext = Object.keys(context).length > 0 ? ` in ${JSON.stringify(context)}` : "";
  return (
    <code className="text-xs wrap-anywhere">
      <span className="font-semibold">{capability}</span> <MarkedText text={stringifyExactJson(args)} />
      <span className="text-muted">
        <MarkedText text={fromAgent + inContext} />
      </span>
    </code>
  );
}
