import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { FormDialog } from "@/components/ui/form-dialog";
import { RevisionField } from "@/components/ui/revision-field";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { Action } from "@/lib/contracts/action";
import type { VaultPatternView } from "@/lib/contracts/loop-settings";

interface PatternTableProps {
  patterns: readonly VaultPatternView[];
  remove: Action<FormData>;
}

export function PatternTable({ patterns, remove }: PatternTableProps): ReactNode {
  return (
    <Table
      label="Added patterns"
      head={
        <>
          <Th>Name and pattern</Th>
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </>
      }
    >
      {patterns.map(({ name, pattern, revision }) => (
        <Tr key={name}>
          <Td className="font-mono text-code">
            <p className="font-medium wrap-anywhere">{name}</p>
            <p className="text-muted">
              <MarkedText text={pattern} />
            </p>
          </Td>
          <Td className="text-right">
            <FormDialog
              trigger={{ size: "small", variant: "danger", children: "Remove", "aria-label": `Remove ${name}` }}
              title={`Remove ${name}?`}
              description="In runs that start from now on, the model will see what this pattern matches."
              submitLabel="Remove"
              destructive
              action={remove}
              values={{ name }}
            >
              <RevisionField revision={revision} />
            </FormDialog>
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
