import clsx from "clsx";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { OutcomeBadge } from "@/components/ui/status";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { capabilityPath, type CapabilityRow } from "@/lib/contracts/catalog";

type OutcomesProps = Pick<CapabilityRow, "effects" | "toDefault"> & { className?: string };

function Outcomes({ effects, toDefault, className }: OutcomesProps): ReactNode {
  return (
    <div className={clsx("flex flex-wrap gap-1", className)}>
      {effects.map((effect) => (
        <OutcomeBadge key={effect} outcome={effect} />
      ))}
      {toDefault !== "none" && <Badge>{toDefault === "all" ? "Default block" : "Else default block"}</Badge>}
    </div>
  );
}

export function CapabilityTable({ rows }: { rows: CapabilityRow[] }): ReactNode {
  return (
    <Table
      label="Capabilities"
      head={
        <>
          <Th className="md:w-2/5">Capability</Th>
          <Th className="max-md:hidden">Required arguments</Th>
          <Th className="text-right max-sm:hidden">Rules</Th>
          <Th className="max-sm:hidden">Outcome</Th>
        </>
      }
    >
      {rows.map(({ name, description, takes, ruleCount, ...outcomes }) => (
        <Tr key={name}>
          <Td>
            <RowLink href={capabilityPath(name)} className="font-mono text-code wrap-anywhere">
              {name}
            </RowLink>
            {description && (
              <p className="line-clamp-1 text-xs wrap-anywhere text-muted">
                <MarkedText text={description} />
              </p>
            )}
            <Outcomes {...outcomes} className="mt-1 sm:hidden" />
          </Td>
          <Td className="text-xs wrap-anywhere text-muted max-md:hidden">
            {takes ? <MarkedText text={takes} /> : "None"}
          </Td>
          <Td className="text-right text-muted tabular-nums max-sm:hidden">{ruleCount.toLocaleString("en")}</Td>
          <Td className="max-sm:hidden">
            <Outcomes {...outcomes} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
