"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/progress";
import { OutcomeBadge } from "@/components/ui/status";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { RecentRequest } from "@/lib/contracts/connect";
import { useRequests } from "./use-requests";

/** The usual reasons why a first request is blocked. */
const NEXT_STEPS = [
  { code: "unknown_capability", cause: "The catalog does not list that tool.", href: "/catalog", action: "Add it" },
  { code: "out_of_scope", cause: "That tool is outside the agent’s scope.", href: "/agents", action: "Edit the scope" },
  { code: "no_matching_rule", cause: "No rule covers that tool.", href: "/policy", action: "Write one" },
  {
    code: "invalid_arguments",
    cause: "The arguments do not fit the tool.",
    href: "/catalog",
    action: "See what it takes",
  },
];

export function RequestWatch({ agent }: { agent: string }): ReactNode {
  const { requests, failure, isPaused, resume } = useRequests(agent);
  const [latest] = requests;
  const next = NEXT_STEPS.find(({ code }) => latest?.outcome === "block" && latest.reasonCodes.includes(code));
  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        {failure && <Notice tone="danger">{failure}</Notice>}
        {latest && (
          <Notice tone="good" title={`${agent} is connected`}>
            {next && (
              <>
                Its last request was blocked. {next.cause}{" "}
                <Link href={next.href} className="link">
                  {next.action}
                </Link>
                .
              </>
            )}
          </Notice>
        )}
        {isPaused ? (
          <div>
            <Button onClick={resume}>Keep watching</Button>
          </div>
        ) : (
          !latest && !failure && <Spinner>Waiting for the first request from {agent}…</Spinner>
        )}
      </div>
      {latest && <RequestTable requests={requests} />}
    </>
  );
}

function RequestTable({ requests }: { requests: RecentRequest[] }): ReactNode {
  return (
    <Table
      label="Latest requests"
      className="border-t"
      head={
        <>
          <Th>Capability</Th>
          <Th>Decision</Th>
          <Th className="max-sm:hidden">Reason</Th>
          <Th className="max-sm:hidden">Time</Th>
        </>
      }
    >
      {requests.map(({ index, at, capability, outcome, reasonCodes }) => (
        <Tr key={index}>
          <Td className="font-mono text-code wrap-anywhere">
            <RowLink href={`/audit/${index}`}>{capability}</RowLink>
          </Td>
          <Td>
            <OutcomeBadge outcome={outcome} />
          </Td>
          <Td className="min-w-40 font-mono text-code wrap-anywhere text-muted max-sm:hidden">
            {reasonCodes.join(", ")}
          </Td>
          <Td className="text-muted max-sm:hidden">
            <Time at={at} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
