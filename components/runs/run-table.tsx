import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { maskSecrets } from "@/lib/approval/secrets";
import type { RunPage } from "@/lib/contracts/runs";
import { RunBadge } from "./badges";

export function RunTable({ runs }: Pick<RunPage, "runs">): ReactNode {
  return (
    <Table
      label="Runs"
      head={
        <>
          <Th>Request</Th>
          <Th className="max-sm:hidden">Status</Th>
          <Th className="max-md:hidden">Agent</Th>
          <Th className="max-xl:hidden">Started by</Th>
          <Th className="max-sm:hidden">Started</Th>
        </>
      }
    >
      {runs.map((run) => (
        <Tr key={run.id}>
          <Td className="w-full">
            <RowLink href={`/runs/${run.id}`} className="line-clamp-2">
              {run.request === null ? (
                <code className="text-code break-all">{run.id}</code>
              ) : (
                <MarkedText text={maskSecrets(run.request).value.replace(/\n+/g, " ")} />
              )}
            </RowLink>
            <p className="mt-1 flex flex-wrap items-center gap-2 text-xs text-muted sm:hidden">
              <RunBadge run={run} />
              <Time at={run.startedAt} />
            </p>
          </Td>
          <Td className="max-sm:hidden">
            <RunBadge run={run} />
          </Td>
          <Td className="max-md:hidden">
            <code className="block max-w-44 truncate text-code">{run.agent}</code>
          </Td>
          <Td className="text-muted max-xl:hidden">
            <p className="max-w-52 truncate">{run.startedBy ?? "The agent"}</p>
          </Td>
          <Td className="text-muted max-sm:hidden">
            <Time at={run.startedAt} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
