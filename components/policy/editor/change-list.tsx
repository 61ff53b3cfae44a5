import { useDeferredValue, type ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import type { OutlineChanges } from "@/lib/policy/edit/compare-outlines";
import { counted } from "@/lib/policy/text";
import { RuleChangeRow } from "../rule-change";
import { ROW_CLASSES } from "../rule-summary";
import { VirtualList } from "../virtual-list";
import { summarizeRuleChanges } from "./change-summary";

/** Every rule that an operation on the draft removes, adds, changes or moves, and every test that it removes. */
export function ChangeList({ changes: { rules, removedTests } }: { changes: OutlineChanges }): ReactNode {
  // A dialog opens after its first render, and a list that is measured while hidden draws no rows.
  const isDialogOpen = useDeferredValue(true, false);
  if (!isDialogOpen) return null;
  return (
    <>
      <Card flush title="Changes to the rules" description={summarizeRuleChanges(rules)}>
        {rules.length > 0 && (
          <VirtualList label="Changes to the rules" items={rules}>
            {(change) => <RuleChangeRow change={change} />}
          </VirtualList>
        )}
      </Card>
      {removedTests.length > 0 && (
        <Card flush title={`${counted(removedTests.length, "saved test")} removed`}>
          <VirtualList label="Removed tests" items={removedTests}>
            {(name) => (
              <p className={`${ROW_CLASSES} wrap-anywhere`}>
                <MarkedText text={name} />
              </p>
            )}
          </VirtualList>
        </Card>
      )}
    </>
  );
}
