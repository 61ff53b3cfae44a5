import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { ShortHash } from "@/components/ui/hash";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { versionPath, type VersionSummary } from "@/lib/contracts/policy-versions";
import { authorOf } from "./version-facts";

export function VersionTable({ versions, live }: { versions: VersionSummary[]; live: number }): ReactNode {
  return (
    <Table
      label="Versions"
      head={
        <>
          <Th>Version</Th>
          <Th>Author</Th>
          <Th className="text-right max-sm:hidden">Rules</Th>
          <Th className="max-xl:hidden">Digest</Th>
          <Th className="max-md:hidden">Published</Th>
        </>
      }
    >
      {versions.map((one) => (
        <Tr key={one.version}>
          <Td className="w-2/5">
            <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
              <RowLink href={versionPath(one.version)}>Version {one.version}</RowLink>
              {one.version === live && <Badge tone="good">Live</Badge>}
              {one.restores !== null && <Badge>Restores {one.restores}</Badge>}
            </div>
            {one.note && (
              <p className="line-clamp-2 text-xs wrap-anywhere text-muted">
                <MarkedText text={one.note} />
              </p>
            )}
          </Td>
          <Td className="wrap-anywhere">
            {authorOf(one)}
            {one.approval && <p className="text-xs text-muted">Approved by {one.approval.by}</p>}
          </Td>
          <Td className="text-right text-muted tabular-nums max-sm:hidden">{one.ruleCount.toLocaleString("en")}</Td>
          <Td className="max-xl:hidden">
            <ShortHash value={one.digest} />
          </Td>
          <Td className="text-code text-muted max-md:hidden">
            <Time at={one.publishedAt} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
