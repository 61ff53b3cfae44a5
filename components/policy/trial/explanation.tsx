import { useState, type ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { OutcomeBadge } from "@/components/ui/status";
import { describeRule } from "@/lib/policy/describe";
import type { Rule } from "@/lib/policy/policy";
import { counted } from "@/lib/policy/text";
import { Position, ROW_CLASSES } from "../rule-summary";
import { VirtualList } from "../virtual-list";
import type { TaskOutput } from "../worker/tasks";

type ExplanationProps = TaskOutput<"explain"> & {
  rules: readonly Rule[];
  actions: ReactNode;
  onShowRule: (id: string) => void;
};

/** Up to here, rules about other capabilities are few enough to list unasked. */
const FEW = 12;

export function Explanation({ verdict, passedOver, rules, actions, onShowRule }: ExplanationProps): ReactNode {
  const [wantsAll, setWantsAll] = useState(false);
  const { decision, rule, ruleIndex, reason, reasonCodes, unevaluable } = verdict;
  const near = passedOver.filter(({ cause }) => cause !== "capability");
  const others = passedOver.length - near.length;
  const listed = wantsAll || others <= FEW ? passedOver : near;
  return (
    <>
      <Card title="Verdict of the draft" actions={actions}>
        <div role="status" data-testid="verdict" className="flex flex-col gap-2 wrap-anywhere">
          <p className="flex flex-wrap items-center gap-2">
            <OutcomeBadge outcome={decision} />
            <code className="text-xs text-muted">{reasonCodes.join(", ")}</code>
          </p>
          <p>
            <MarkedText text={reason} />
          </p>
          {rule && (
            <p className="text-muted">
              Rule {(ruleIndex ?? 0) + 1}, <code className="text-xs">{rule.id}</code>:{" "}
              <MarkedText text={describeRule(rule)} />
            </p>
          )}
        </div>
        {unevaluable && (
          <Notice tone="caution" title="A test could not be evaluated">
            Its rule might match or not, so both cases were evaluated.{" "}
            {decision === "block"
              ? "The request is blocked, because one case blocks it or no single approval covers both."
              : "Neither case blocks the request, so it needs the approval that covers both."}
          </Notice>
        )}
        {rule && (
          <Button size="small" className="self-start" onClick={() => onShowRule(rule.id)}>
            Show rule
          </Button>
        )}
      </Card>
      {passedOver.length > 0 && (
        <Card
          flush
          title="Why earlier rules did not decide"
          actions={
            others > FEW && (
              <Checkbox
                label={`Also ${counted(others, "rule")} about other capabilities`}
                checked={wantsAll}
                onChange={(event) => setWantsAll(event.target.checked)}
              />
            )
          }
        >
          <VirtualList label="Earlier rules" items={listed}>
            {({ ruleIndex: index, cause, message }) => (
              <div className={ROW_CLASSES}>
                <Position index={index} />
                <div className="min-w-0 leading-5.5 wrap-anywhere">
                  <p className={cause === "capability" ? "text-muted" : undefined}>
                    {cause === "unevaluable" && <Badge tone="caution">Unevaluable</Badge>} <MarkedText text={message} />
                  </p>
                  <code className="text-xs text-muted">{rules[index]?.id}</code>
                </div>
              </div>
            )}
          </VirtualList>
        </Card>
      )}
    </>
  );
}
