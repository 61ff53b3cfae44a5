import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { OutcomeBadge } from "@/components/ui/status";
import type { TestResult } from "@/lib/policy/check";
import type { PolicyTest } from "@/lib/policy/policy";
import { counted } from "@/lib/policy/text";
import { ROW_CLASSES } from "../rule-summary";
import { SubjectLine } from "../subject-line";
import { VirtualList } from "../virtual-list";

interface TestListProps {
  tests: readonly PolicyTest[];
  /** Undefined while the tests run. */
  results: readonly TestResult[] | undefined;
  actions?: ReactNode;
  controls?: (test: PolicyTest, index: number) => ReactNode;
}

function Result({ result }: { result: TestResult | undefined }): ReactNode {
  if (!result) return <Badge>Running</Badge>;
  return (
    <Badge tone={result.passed ? "good" : "danger"} icon={result.passed ? Check : X}>
      {result.passed ? "Passes" : "Fails"}
    </Badge>
  );
}

/** Failing tests come first. */
export function TestList({ tests, results, actions, controls }: TestListProps): ReactNode {
  const rows = tests.map((test, index) => ({ test, index, result: results?.[index] }));
  const failing = rows.filter(({ result }) => result?.passed === false);
  const ordered = [...failing, ...rows.filter(({ result }) => result?.passed !== false)];
  const tally =
    results && tests.length > 0 ? `${tests.length - failing.length} of ${counted(tests.length, "test")} passed. ` : "";
  return (
    <Card flush title="Saved tests" description={`${tally}All must pass before a publish.`} actions={actions}>
      {tests.length === 0 ? (
        <p className="p-4 text-muted">No tests yet. Under Try it, save a request whose outcome must never change.</p>
      ) : (
        <VirtualList label="Saved tests" items={ordered} keyOf={({ index }) => `${index}`}>
          {({ test, index, result }) => (
            <div className={`${ROW_CLASSES} flex-wrap`}>
              <div className="w-20 shrink-0">
                <Result result={result} />
              </div>
              <div className="flex min-w-0 grow basis-52 flex-col gap-1 wrap-anywhere">
                <p className="leading-5.5 font-medium">
                  <MarkedText text={test.name} />
                </p>
                <SubjectLine subject={test.subject} />
                <p className="text-xs text-muted">
                  Expects <OutcomeBadge outcome={test.expect} /> {test.rule && `by rule ${test.rule}`}
                  {result?.passed === false && (
                    <>
                      {" "}
                      but gets <OutcomeBadge outcome={result.verdict.decision} />{" "}
                      {result.verdict.rule ? `by rule ${result.verdict.rule.id}` : result.verdict.reason}
                    </>
                  )}
                </p>
              </div>
              {controls && <div className="ml-auto flex">{controls(test, index)}</div>}
            </div>
          )}
        </VirtualList>
      )}
    </Card>
  );
}
