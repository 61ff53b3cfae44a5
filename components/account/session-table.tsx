import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Form, SubmitButton } from "@/components/ui/form";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import type { SessionSummary } from "@/lib/contracts/people";

// Order matters: a browser also names the ones that it descends from.
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { Android: /Android/, iOS: /iPhone|iPad/, Windows: /Windows/, macOS: /Macintosh/, Linux: /Linux/ };

function describe(userAgent: string): string {
  const names = [BROWSERS, SYSTEMS].map((table) => Object.entries(table).find(([, sign]) => sign.test(userAgent))?.[0]);
  return names.filter(Boolean).join(" on ") || "Unknown browser";
}

interface SessionTableProps {
  sessions: SessionSummary[];
  currentId: string;
  end: Action<FormData>;
}

export function SessionTable({ sessions, currentId, end }: SessionTableProps): ReactNode {
  return (
    <Table
      label="Sessions"
      head={
        <>
          <Th>Browser</Th>
          <Th className="max-md:hidden">Ends</Th>
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </>
      }
    >
      {sessions.map(({ id, userAgent, createdAt, expiresAt }) => (
        <Tr key={id}>
          <Td>
            <p title={userAgent} className="font-medium">
              {describe(userAgent)}
            </p>
            <p className="text-xs text-muted">
              Since <Time at={createdAt} />
            </p>
          </Td>
          <Td className="text-code text-muted max-md:hidden">
            <Time at={expiresAt} />
          </Td>
          <Td className="text-right">
            {id === currentId ? (
              <Badge tone="good">This session</Badge>
            ) : (
              <Form action={end} values={{ sessionId: id }} className="items-end">
                <SubmitButton variant="secondary" size="small">
                  End session
                </SubmitButton>
              </Form>
            )}
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
