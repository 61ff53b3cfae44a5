"use client";

import { ArrowRight } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { OutcomeBadge } from "@/components/ui/status";
import type { Shift } from "@/lib/policy/analysis/impact";
import type { Namespace } from "@/lib/policy/catalog";
import type { Policy, Verdict } from "@/lib/policy/policy";
import { counted } from "@/lib/policy/text";
import { Pending } from "./pending";
import { RuleChangeRow } from "./rule-change";
import { ROW_CLASSES } from "./rule-summary";
import { SubjectLine } from "./subject-line";
import { useSteady } from "./use-steady";
import { VirtualList } from "./virtual-list";
import { useTask } from "./worker/use-task";

function decider({ rule, reasonCodes }: Verdict): string {
  if (!rule) return "the default";
  return reasonCodes.includes("condition_error") ? `rule ${rule.id}, which cannot evaluate it` : `rule ${rule.id}`;
}

function ShiftRow({ shift: { direction, example, before, after } }: { shift: Shift }): ReactNode {
  const isLooser = direction === "looser";
  return (
    <div className={ROW_CLASSES}>
      <div className="w-18 shrink-0">
        <Badge tone={isLooser ? "caution" : "neutral"}>{isLooser ? "Looser" : "Tighter"}</Badge>
      </div>
      <div className="flex min-w-0 flex-col gap-1.5">
        <SubjectLine subject={example} />
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs wrap-anywhere text-muted">
          <OutcomeBadge outcome={before.decision} /> by {decider(before)}
          <ArrowRight />
          <span className="sr-only">becomes</span>
          <OutcomeBadge outcome={after.decision} /> by {decider(after)}
          {before.decision === after.decision && ", on other terms of approval"}
        </p>
      </div>
    </div>
  );
}

/** Two cards: what becomes looser or tighter, with examples, and the rules that differ. */
export function PolicyDiff(props: { before: Policy; after: Policy; namespaces: readonly Namespace[] }): ReactNode {
  const [before, after, namespaces] = [useSteady(props.before), useSteady(props.after), useSteady(props.namespaces)];
  const input = useMemo(() => ({ before, after, namespaces }), [before, after, namespaces]);
  const { output, error, isCurrent } = useTask("compare", input);
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!output || !isCurrent) return <Pending>Comparing the rules…</Pending>;
  const { changes, shifts, complete } = output;
  const looser = shifts.filter(({ direction }) => direction === "looser").length;
  return (
    <>
      <Card flush title="Rule changes" description={`${counted(changes.length, "rule differs", "rules differ")}.`}>
        {changes.length > 0 ? (
          <VirtualList label="Rule changes" items={changes}>
            {(change) => <RuleChangeRow change={change} />}
          </VirtualList>
        ) : (
          <p className="p-4 text-muted">The rules are the same. Only comments, layout or tests can differ.</p>
        )}
      </Card>
      <Card
        flush
        title="Looser or tighter"
        description={`${looser} looser, ${shifts.length - looser} tighter. Both policies were run on each example.`}
      >
        {!complete && (
          <div className="border-b p-3">
            <Notice tone="caution" title="This comparison is incomplete">
              The rules concerned use patterns, lists or overlapping paths, or are too many to try every case. Other
              requests may change too.
            </Notice>
          </div>
        )}
        {shifts.length > 0 ? (
          <VirtualList label="Examples" items={shifts}>
            {(shift) => <ShiftRow shift={shift} />}
          </VirtualList>
        ) : (
          <p className="p-4 text-muted">
            {complete
              ? "No request to a capability in the catalog becomes looser or tighter."
              : "No example was found."}
          </p>
        )}
      </Card>
    </>
  );
}
