import { useMemo, type ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { createShortageCheck, type Staffing } from "@/lib/approval/shortage";
import type { Rule } from "@/lib/policy/policy";
import { VirtualList } from "../virtual-list";
import { RuleHeading, type ShowRule } from "./rule-heading";

interface ShortStaffedProps {
  rules: readonly Rule[];
  staffing: Staffing;
  onShowRule: ShowRule;
}

function shortRules(rules: readonly Rule[], staffing: Staffing): { index: number; id: string; message: string }[] {
  const findShortage = createShortageCheck(staffing);
  return rules.flatMap((rule, index) => {
    const message = !rule.disabled && findShortage(rule);
    return message ? { index, id: rule.id, message } : [];
  });
}

/** The rules that ask for reviewers who are not there. People come and go, so this never stops a publish. */
export function ShortStaffed({ rules, staffing, onShowRule }: ShortStaffedProps): ReactNode {
  const short = useMemo(() => shortRules(rules, staffing), [rules, staffing]);
  if (short.length === 0) return null;
  return (
    <Card
      flush
      title="Missing reviewers"
      description="A request that nobody can approve waits until it expires. Change the rule, or add reviewers under People."
    >
      <VirtualList label="Missing reviewers" items={short}>
        {({ index, id, message }) => (
          <div className="px-3 py-2.5 sm:px-4">
            <RuleHeading index={index} id={id} onShowRule={onShowRule} />
            <p className="text-xs font-medium wrap-anywhere text-caution">{message}</p>
          </div>
        )}
      </VirtualList>
    </Card>
  );
}
