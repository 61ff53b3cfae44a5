import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { type AgentSettings, describeOwner, describeScopes } from "@/lib/contracts/agents";

/** What a second admin is shown of a proposed change to an agent. */
export function AgentSettingsChange({ before, after }: { before: AgentSettings; after: AgentSettings }): ReactNode {
  const rows = [
    ["Owner", describeOwner(before.owner), describeOwner(after.owner)],
    ["Scope", describeScopes(before.scopes), describeScopes(after.scopes)],
  ];
  return (
    <Card
      flush
      title={
        <>
          Agent <code>{after.name}</code>
        </>
      }
      description={
        before.owner &&
        `Its keys keep working. If ${before.owner} still holds one, they could approve their own requests afterwards.`
      }
    >
      <Table
        label="Owner and scope"
        head={
          <>
            <Th>Setting</Th>
            <Th>Before</Th>
            <Th>After</Th>
          </>
        }
      >
        {rows.map((cells) => (
          <Tr key={cells[0]}>
            {cells.map((text, index) => (
              <Td key={index} className="wrap-anywhere">
                {text}
              </Td>
            ))}
          </Tr>
        ))}
      </Table>
    </Card>
  );
}
