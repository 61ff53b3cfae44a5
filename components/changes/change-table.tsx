import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ShortHash } from "@/components/ui/hash";
import { STATE_LOOKS } from "@/components/ui/status";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { changePath, type ChangeState, type ChangeSummary, changeTitle } from "@/lib/contracts/changes";

const LOOKS = {
  waiting: { ...STATE_LOOKS.pending, word: "Waiting" },
  stale: { ...STATE_LOOKS.expired, word: "Stale" },
  approved: STATE_LOOKS.approved,
  rejected: STATE_LOOKS.rejected,
  withdrawn: { ...STATE_LOOKS.cancelled, word: "Withdrawn" },
};

export function ChangeStateBadge({ state }: { state: ChangeState }): ReactNode {
  const { word, ...look } = LOOKS[state];
  return <Badge {...look}>{word}</Badge>;
}

export function ChangeTable({ label, changes }: { label: string; changes: ChangeSummary[] }): ReactNode {
  return (
    <Table
      label={label}
      className="table-fixed"
      head={
        <>
          <Th>Change</Th>
          <Th className="w-36 max-xl:hidden">Digest</Th>
          <Th className="w-52 max-md:hidden">Proposed</Th>
          <Th className="w-32">State</Th>
        </>
      }
    >
      {changes.map((change) => (
        <Tr key={change.id}>
          <Td className="wrap-anywhere">
            <RowLink href={changePath(change.id)}>{changeTitle(change)}</RowLink>
            <p className="text-xs text-muted">
              From {change.proposer}
              {change.closing && change.state !== "withdrawn" && `, ${change.state} by ${change.closing.by}`}
            </p>
          </Td>
          <Td className="max-xl:hidden">
            <ShortHash value={change.digest} />
          </Td>
          <Td className="text-code text-muted max-md:hidden">
            <Time at={change.proposedAt} />
          </Td>
          <Td>
            <ChangeStateBadge state={change.state} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
