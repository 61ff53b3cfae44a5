import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Overview, RoutineRule } from "@/lib/contracts/overview";
import { figure } from "./figures";

export function RoutineNotice({ rule, mayEdit }: { rule: RoutineRule; mayEdit: boolean }): ReactNode {
  const { ruleId, approved, rejected } = rule;
  const draft = `/policy/edit?${new URLSearchParams({ relax: ruleId })}`;
  return (
    <Notice
      tone="accent"
      icon={Lightbulb}
      title={`The rule “${ruleId}” is nearly always approved`}
      action={
        mayEdit && (
          <ButtonLink href={draft} aria-label={`Open a draft for ${ruleId}`}>
            Open a draft
          </ButtonLink>
        )
      }
    >
      Reviewers approved {figure(approved)} of {figure(approved + rejected)} requests. A warning, or a narrower rule,
      would leave them more attention for the rest.
    </Notice>
  );
}

export function Unreported({ count, latest, mayReadLog }: Overview["unreported"] & { mayReadLog: boolean }): ReactNode {
  const shown = count > latest.length ? ` The latest ${latest.length} of ${figure(count)}.` : "";
  return (
    <Card
      flush
      title="Consumed, with no outcome reported"
      description={`They may still be running, or may have stopped halfway. None is ever run again.${shown}`}
    >
      {count === 0 ? (
        <p className="p-4 text-muted">Every approval that was used in this period has an outcome.</p>
      ) : (
        <Table
          label="Actions with no outcome"
          head={
            <>
              <Th>Capability</Th>
              <Th className="max-sm:hidden">Agent</Th>
              <Th>Consumed</Th>
            </>
          }
        >
          {latest.map(({ approvalId, logIndex, agent, capability, consumedAt }) => (
            <Tr key={approvalId}>
              <Td className="wrap-anywhere">
                <RowLink href={mayReadLog ? `/audit/${logIndex}` : `/approvals/${approvalId}`}>
                  <code className="text-code">{capability}</code>
                </RowLink>
              </Td>
              <Td className="max-sm:hidden">{agent}</Td>
              <Td className="text-code text-muted">
                <Time at={consumedAt} />
              </Td>
            </Tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
