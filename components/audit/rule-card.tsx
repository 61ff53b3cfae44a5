import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Spinner } from "@/components/ui/progress";
import type { EntryOf } from "@/lib/evidence/entries";
import { describeRule } from "@/lib/policy/describe";
import type { CitedRule } from "./use-cited-rule";

export function RuleCard({ decision, cited }: { decision: EntryOf<"decision">; cited?: CitedRule }): ReactNode {
  if (decision.rule_index === null) return null;
  const place = `Number ${decision.rule_index + 1} in policy version ${decision.record.policy_version}`;
  return (
    <Card title="The rule as it stood" description={place}>
      {!cited && <Spinner>Fetching the policy…</Spinner>}
      {cited && !cited.rule && <p className="text-danger">The rule cannot be shown. {cited.check.detail}</p>}
      {cited?.rule && (
        <>
          <p className="font-medium">
            <MarkedText text={describeRule(cited.rule)} />
          </p>
          {cited.rule.reason && (
            <blockquote className="border-l-2 border-line-strong pl-3">
              <MarkedText text={cited.rule.reason} />
            </blockquote>
          )}
          <details>
            <summary className="text-code text-muted">The rule in full</summary>
            <div className="mt-2">
              <CodeBlock text={JSON.stringify(cited.rule, null, 2)} label="rule" />
            </div>
          </details>
        </>
      )}
    </Card>
  );
}
