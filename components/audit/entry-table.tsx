import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { CheckMark, CHECKS } from "./check-marks";
import { type CheckName, isDamaged, type ReadEntry } from "./checks";
import { EntryBadges, EntryText } from "./entry-parts";
import { sentenceOf } from "./sentence";

const HEADINGS: Record<CheckName, string> = {
  schema: "Schema",
  record: "Record",
  intention: "Intention",
  inclusion: "Proof",
  signature: "Signature",
};

function Row({ read }: { read: ReadEntry }): ReactNode {
  const { index, entry, checks } = read;
  const time = entry && <Time at={entry.at} />;
  return (
    <Tr data-testid={`entry-${index}`} className={isDamaged(read) ? "bg-danger-soft" : undefined}>
      <Td className="w-0 font-mono text-xs text-muted">{index}</Td>
      <Td className="w-0 text-xs text-muted max-md:hidden">{time}</Td>
      <Td>
        <div className="space-x-2">
          <EntryBadges entry={read} />
          <RowLink href={`/audit/${index}`} className="font-normal">
            <MarkedText text={sentenceOf(entry)} />
          </RowLink>
        </div>
        <EntryText entry={read} />
        <div className="flex flex-wrap items-center gap-1 pt-1 text-xs text-muted xl:hidden">
          {CHECKS.map(([key, name]) => (
            <CheckMark key={key} name={name} check={checks?.[key]} />
          ))}
          <span className="ml-1 md:hidden">{time}</span>
        </div>
      </Td>
      {CHECKS.map(([key, name]) => (
        <Td key={key} className="w-0 px-1.5! text-center leading-none last:pr-4! max-xl:hidden">
          <span className="relative">
            <CheckMark name={name} check={checks?.[key]} />
          </span>
        </Td>
      ))}
    </Tr>
  );
}

export function EntryTable({ label, entries }: { label: string; entries: readonly ReadEntry[] }): ReactNode {
  const head = (
    <>
      <Th>Entry</Th>
      <Th className="max-md:hidden">Time</Th>
      <Th>What happened</Th>
      {CHECKS.map(([key]) => (
        <Th key={key} className="px-1.5! text-center last:pr-4! max-xl:hidden">
          {HEADINGS[key]}
        </Th>
      ))}
    </>
  );
  return (
    <Table label={label} head={head}>
      {entries.map((read) => (
        <Row key={read.index} read={read} />
      ))}
    </Table>
  );
}
